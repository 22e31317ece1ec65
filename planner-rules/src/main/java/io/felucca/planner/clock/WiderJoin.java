package io.felucca.planner.clock;

import io.felucca.planner.rule.Rexes;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** A join whose inputs have been given more columns, at their ends, for its condition to read. */
record WiderJoin(Join join, RelNode left, RelNode right) {
    /** Gives one side of a join more columns. */
    static WiderJoin of(Join join, int side, UnaryOperator<RelNode> widen) {
        return side == 0
                ? new WiderJoin(join, widen.apply(join.getLeft()), join.getRight())
                : new WiderJoin(join, join.getLeft(), widen.apply(join.getRight()));
    }

    /** An expression over the join as it was, over the wider inputs. */
    RexNode moved(RexNode expression) {
        return Rexes.renumber(expression, this::place);
    }

    /** One of the columns that a side was given. */
    RexNode added(int side, int number) {
        int column = Rexes.width(join.getInput(side)) + number;
        RelDataType type = (side == 0 ? left : right)
                .getRowType()
                .getFieldList()
                .get(column)
                .getType();
        return new RexInputRef(side * Rexes.width(left) + column, type);
    }

    /** The join on a condition over the wider inputs, with the columns that it had. */
    RelNode on(RexNode condition) {
        return Rexes.select(
                join.copy(join.getTraitSet(), condition, left, right, join.getJoinType(), false),
                Rexes.range(0, Rexes.width(join)).stream().map(this::place).toList());
    }

    private int place(int column) {
        int leftWidth = Rexes.width(join.getLeft());
        return column < leftWidth ? column : column - leftWidth + Rexes.width(left);
    }
}
