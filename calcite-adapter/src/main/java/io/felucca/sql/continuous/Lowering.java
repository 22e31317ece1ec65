package io.felucca.sql.continuous;

import java.util.List;
import org.apache.calcite.rel.RelNode;

/** How one kind of relational node becomes operators, and what EXPLAIN says of it. {@link Lowerings} lists them all. */
interface Lowering<R extends RelNode> {
    /** A node's line in EXPLAIN, and what the lines above it call its columns. */
    record Line(String text, List<String> columns) {}

    Class<R> type();

    /** Refuses the forms of this node that cannot run. */
    default void check(R rel, Refusals refusals) {}

    /** Adds the operators for the node and its inputs, and returns the number of the last. */
    int compile(R rel, Compilation compilation);

    /** Describes the node, given the names of all its inputs' columns. */
    Line explain(R rel, List<String> in);
}
