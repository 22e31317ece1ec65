package io.felucca.sql.modify;

import io.felucca.session.Prepared;
import io.felucca.session.Relation;
import io.felucca.sql.finite.FiniteQuery;
import io.felucca.sql.parse.Position;
import java.util.List;

/**
 * A planned UPDATE, DELETE or MERGE. Its query gives a row for each change: the target's row as it is now, that row's
 * id, the number of the action to take, and the values that the actions assign. For an insert the first two are NULL.
 * The number is NULL if no action applies.
 *
 */
public record Modification(
        Relation target, FiniteQuery query, List<Prepared.Parameter> parameters, List<Action> actions) {

    /** What is done to a row. */
    public enum Kind {
        INSERT,
        UPDATE,
        DELETE
    }

    /** A whole UPDATE or DELETE, or one WHEN clause of a MERGE. */
    public record Action(Kind kind, List<Assignment> assignments) {}

    /**
     * A value for a column of the target.
     *
     * @param source the query's column that has it, in a type of its own; or {@link #DEFAULT}
     */
    public record Assignment(int column, int source, Position position) {
        public static final int DEFAULT = -1;
    }

    public int rowIdColumn() {
        return target.fields().size();
    }

    public int actionColumn() {
        return rowIdColumn() + 1;
    }
}
