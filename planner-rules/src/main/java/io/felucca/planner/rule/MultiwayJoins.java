package io.felucca.planner.rule;

import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.StreamProperties;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;

/** The last rewrites of a result, since the other rules know only joins of two inputs. */
public final class MultiwayJoins {
    private MultiwayJoins() {}

    /**
     * Gathers trees of inner joins.
     *
     * @param simple whether an expression is cheap and cannot fail
     * @param costly whether it takes long
     */
    public static RelNode gather(RelNode result, Predicate<RexNode> simple, Predicate<RexNode> costly) {
        if (StreamProperties.find(result, Join.class).size() < 2
                || StreamProperties.find(result, BiRel.class).stream().anyMatch(MultiwayJoins::forgetsRows)) {
            return result;
        }
        RelNode gathered = Rewrites.run(result, List.of(new FlattenJoins(simple, costly)));
        return Rewrites.run(gathered, List.of(new ReportBelowCalculation(), new MergeProjects()));
    }

    /** When such a join may forget a row is worked out from the conditions of the binary joins below it. */
    private static boolean forgetsRows(BiRel join) {
        return !JoinProperties.isLookup(join)
                && join.getInputs().stream().anyMatch(JoinProperties::isEndless)
                && join.getInputs().stream()
                        .anyMatch(input ->
                                StreamProperties.find(input, LogicalJoin.class).size() > 1);
    }
}
