package io.felucca.planner.function;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** {@code CONTEXT('name')}: the value in a table of one row and one column, which {@code SET CONTEXT} changes. */
public final class ContextFunction extends SqlFunction {
    public static final String NAME = "CONTEXT";

    private final RelOptTable table;

    /** A call has the context's name as its operand, which is what tells two calls apart. */
    public ContextFunction(RelOptTable table) {
        super(
                NAME,
                SqlKind.OTHER_FUNCTION,
                call -> table.getRowType().getFieldList().get(0).getType(),
                null,
                OperandTypes.ANY,
                SqlFunctionCategory.SYSTEM);
        this.table = table;
    }

    /** The distinct calls in some expressions, in order, apart from those inside subqueries. */
    public static List<RexCall> callsIn(List<RexNode> expressions) {
        Set<RexCall> calls = new LinkedHashSet<>();
        replace(expressions, call -> {
            calls.add(call);
            return call;
        });
        return List.copyOf(calls);
    }

    /** Some expressions with each call replaced. */
    public static List<RexNode> replace(List<RexNode> expressions, Function<RexCall, RexNode> replacement) {
        return replacing(replacement).apply(expressions);
    }

    public static RexShuttle replacing(Function<RexCall, RexNode> replacement) {
        return new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                return call.getOperator() instanceof ContextFunction ? replacement.apply(call) : super.visitCall(call);
            }
        };
    }

    /** The table that a call reads. */
    public static RelNode scan(RexCall call, RelOptCluster cluster) {
        return LogicalTableScan.create(cluster, ((ContextFunction) call.getOperator()).table, List.of());
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        validator.deriveType(scope, call.operand(0));
        return table.getRowType().getFieldList().get(0).getType();
    }

    @Override
    public boolean isDeterministic() {
        return false;
    }

    @Override
    public boolean isDynamicFunction() {
        return true;
    }
}
