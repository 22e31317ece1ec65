package io.felucca.runtime.flow;

import io.felucca.api.Type;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.report.Limit;
import java.io.Serializable;
import java.util.List;

/**
 * A continuous query, ready to run: plain data.
 *
 * @param nodes each after its inputs; the last gives the result
 * @param streams how many streams the query reads
 * @param limit after how many rows the result ends
 */
public record Plan(List<Node> nodes, int streams, Limit limit) implements Serializable {
    /** A source of changes. */
    public sealed interface Node extends Serializable {}

    /**
     * Some columns of a stream's rows.
     *
     * @param columns a number one past the declared columns is ROWTIME
     */
    public record StreamInput(int stream, List<Integer> columns, List<Type> types) implements Node {}

    /**
     * Some columns of a table's changes.
     *
     * @param inOrderOf the stream whose rows look this table up, and so must each see just the commits made before its
     *     release; or {@link #AT_ONCE}
     */
    public record TableInput(int table, List<Integer> columns, List<Type> types, int inOrderOf) implements Node {
        /** Each commit is a step at the query's clock. */
        public static final int AT_ONCE = -1;
    }

    /** An operator over the nodes with these numbers. */
    public record Operation(OperatorSpec spec, List<Integer> inputs) implements Node {}
}
