package io.felucca.engine.statement;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import io.felucca.session.Cancellation;
import io.felucca.session.Outcome;
import io.felucca.session.Prepared;
import java.util.List;

/** A statement, planned for one version of the catalog and one set of settings. */
interface Command {
    /** The outcome of a statement that changes no rows. */
    Outcome.Updated DONE = new Outcome.Updated(row -> 0, List.of());

    default List<Prepared.Parameter> parameters() {
        return List.of();
    }

    default List<Field> columns() {
        return List.of();
    }

    default boolean isContinuous() {
        return false;
    }

    /** As {@link Prepared#execute}. */
    Outcome run(Batch arguments, Cancellation cancellation);
}
