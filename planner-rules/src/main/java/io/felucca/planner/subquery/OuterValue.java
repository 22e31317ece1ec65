package io.felucca.planner.subquery;

import io.felucca.planner.rel.StreamProperties;
import java.util.function.IntFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/**
 * A subquery's references to its arguments. They are parameters with negative numbers, since Calcite's visitors know
 * those, and leave them alone.
 */
final class OuterValue {
    private OuterValue() {}

    static RexNode of(int argument, RelDataType type) {
        return new RexDynamicParam(type, ~argument);
    }

    /** The expression with its columns and its outer values replaced. */
    static RexNode substitute(RexNode expression, IntFunction<RexNode> columns, IntFunction<RexNode> arguments) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return columns.apply(column.getIndex());
            }

            @Override
            public RexNode visitDynamicParam(RexDynamicParam parameter) {
                return parameter.getIndex() < 0 ? arguments.apply(~parameter.getIndex()) : parameter;
            }
        });
    }

    static boolean isIn(RexNode expression) {
        if (expression instanceof RexDynamicParam parameter) {
            return parameter.getIndex() < 0;
        }
        return Parts.of(expression).stream().anyMatch(OuterValue::isIn);
    }

    /** Whether a tree refers to the arguments of the subquery that it is part of. */
    static boolean isIn(RelNode rel) {
        return StreamProperties.expressions(rel).stream().anyMatch(OuterValue::isIn)
                || rel.getInputs().stream().anyMatch(OuterValue::isIn);
    }
}
