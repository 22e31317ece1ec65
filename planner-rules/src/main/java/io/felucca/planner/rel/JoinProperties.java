package io.felucca.planner.rel;

import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;

/** What the planner can tell about joins of every kind. */
public final class JoinProperties {
    private JoinProperties() {}

    /** Whether a node joins each row of its left input to tables as they are when that row arrives. */
    public static boolean isLookup(RelNode rel) {
        return rel instanceof LookupJoin
                || (rel instanceof MultiwayJoin star && star.isLookup())
                || (rel instanceof SubqueryJoin join && join.isLookup());
    }

    /** Whether a tree ends in a lookup, apart from what is computed for each row. */
    public static boolean endsInLookup(RelNode tree) {
        RelNode rel = StreamProperties.belowCalculations(tree);
        return rel instanceof FlatMap ? endsInLookup(rel.getInput(0)) : isLookup(rel);
    }

    /** Whether a tree's rows are the same for every row that it is joined to, and come from no stream. */
    public static boolean isTables(RelNode rel) {
        return !StreamProperties.readsStream(rel) && !Domain.isIn(rel);
    }

    /** Whether no window takes a tree's old rows away, so that whatever held them all would grow for ever. */
    public static boolean isEndless(RelNode tree) {
        RelNode rel = StreamProperties.belowCalculations(tree);
        if (rel instanceof FlatMap || isLookup(rel)) {
            return isEndless(rel.getInput(0));
        } else if (rel instanceof IntervalJoin join) {
            return outlasts(
                    join,
                    join.getJoinType().generatesNullsOnRight(),
                    join.getJoinType().generatesNullsOnLeft());
        } else if (rel instanceof SubqueryJoin join) {
            boolean needsMatch = join.kind() == SubqueryJoin.Kind.SEMI || join.kind() == SubqueryJoin.Kind.INNER;
            return outlasts(join, !needsMatch || !join.domain().isEmpty(), false);
        }
        return StreamProperties.hasNoWindow(rel);
    }

    /** A pair leaves with either of its rows, but a row that needs no match stays for as long as its own side says. */
    private static boolean outlasts(BiRel join, boolean keepsLeft, boolean keepsRight) {
        boolean left = isEndless(join.getLeft());
        boolean right = isEndless(join.getRight());
        return (left && right) || (left && keepsLeft) || (right && keepsRight);
    }
}
