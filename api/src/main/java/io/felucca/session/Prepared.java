package io.felucca.session;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import java.util.List;

/** A statement that can run many times. It follows later changes to the catalog and to the session's settings. */
public interface Prepared {
    /**
     * A {@code ?}.
     *
     * @param assigned whether the value goes straight into a column, and so may be rounded to fit it; any other must
     *     convert without loss
     */
    record Parameter(Field field, boolean assigned) {}

    List<Parameter> parameters();

    /** The columns of the result, as {@link Cursor#fields()} gives them; none if this is not a query. */
    List<Field> columns();

    /** Whether the result is continuous. */
    boolean isContinuous();

    /**
     * Runs the statement once for each row of {@code arguments}, as a whole: if one fails, none leaves anything behind.
     * A query takes exactly one row. With no parameters, the rows have no columns.
     *
     * @param arguments values of exactly the parameters' types, which the session now owns; it checks them for NULLs,
     *     sizes and corrupt media
     */
    Outcome execute(Batch arguments, Cancellation cancellation);
}
