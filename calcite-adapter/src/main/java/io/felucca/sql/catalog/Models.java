package io.felucca.sql.catalog;

import io.felucca.spi.Routine;
import java.util.List;

/** What {@code CREATE MODEL} has added to a database. */
public interface Models {
    /** Whether the function with this upper-case name can take a model as its last argument. */
    boolean areTakenBy(String function);

    /**
     * The functions of the model with this name, ignoring case.
     *
     * @throws io.felucca.api.FeluccaException if there is no such model, or its file cannot be loaded
     */
    List<Routine> functionsOf(String model);
}
