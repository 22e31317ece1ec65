package io.felucca.planner.rule;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexNode;

/** A join whose conditions are being shared out between itself and filters on its inputs. */
final class JoinParts {
    private final Join join;
    private final List<RexNode> condition;
    private final List<RexNode> onLeft = new ArrayList<>();
    private final List<RexNode> onRight = new ArrayList<>();

    JoinParts(Join join, List<RexNode> condition) {
        this.join = join;
        this.condition = new ArrayList<>(condition);
    }

    void addToCondition(RexNode conjunct) {
        condition.add(conjunct);
    }

    /** Gives a condition to the one input that it reads, if that input may take it. */
    boolean addToOneSide(RexNode conjunct, boolean leftMay, boolean rightMay) {
        int leftWidth = Rexes.width(join.getLeft());
        if (leftMay && Rexes.isOver(conjunct, 0, leftWidth)) {
            return onLeft.add(conjunct);
        }
        return rightMay
                && Rexes.isOver(conjunct, leftWidth, Rexes.width(join))
                && onRight.add(Rexes.renumber(conjunct, column -> column - leftWidth));
    }

    RelNode build() {
        return join.copy(
                join.getTraitSet(),
                Rexes.and(join.getCluster().getRexBuilder(), condition),
                Rexes.filter(join.getLeft(), onLeft),
                Rexes.filter(join.getRight(), onRight),
                join.getJoinType(),
                false);
    }
}
