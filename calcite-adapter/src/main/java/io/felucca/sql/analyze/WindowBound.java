package io.felucca.sql.analyze;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.planner.rel.WindowTable;
import io.felucca.planner.rule.Rexes;
import io.felucca.sql.types.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlInternalOperator;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Util;

/**
 * Stands for {@code window_start} or {@code window_end} from validation until conversion. Its operands are the time
 * column, and then a session's keys.
 */
final class WindowBound extends SqlInternalOperator {
    private final WindowSpec.Reporting windows;

    WindowBound(String function, WindowSpec.Reporting windows) {
        super(function, SqlKind.OTHER, MDX_PRECEDENCE, true, call -> Types.toCalcite(Type.TIMESTAMP, true), null, null);
        this.windows = windows;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
        SqlTypeName time = validator.deriveType(scope, call.operand(0)).getSqlTypeName();
        if (time != SqlTypeName.TIMESTAMP && time != SqlTypeName.BIGINT) {
            throw Syntax.invalid(
                    call.operand(0),
                    "the time of " + getName() + " must be a TIMESTAMP, or a BIGINT of epoch milliseconds, and this is "
                            + time);
        }
        return Types.toCalcite(Type.TIMESTAMP, true);
    }

    /** A converted SELECT, with a {@link WindowTable} in place of the bounds if it has them. */
    static RelNode resolve(RelNode select) {
        if (!(select instanceof Project project
                && Util.last(project.getProjects()) instanceof RexCall call
                && call.getOperator() instanceof WindowBound bound)) {
            return select;
        }
        if (!call.getOperands().stream().allMatch(RexInputRef.class::isInstance)) {
            throw new FeluccaException(
                    SqlState.BAD_SQL, "the columns of " + bound.getName() + " must be those of its own rows");
        }
        List<Integer> columns = call.getOperands().stream()
                .map(column -> ((RexInputRef) column).getIndex())
                .toList();
        WindowSpec.Reporting windows = bound.windows instanceof WindowSpec.Session session
                ? new WindowSpec.Session(columns.stream().skip(1).distinct().toList(), session.gap())
                : bound.windows;
        RelNode table = new WindowTable(project.getInput(), columns.get(0), windows);
        List<RexNode> projects = new ArrayList<>(project.getProjects());
        for (int back = 1; back <= 2; back++) {
            projects.set(projects.size() - back, RexInputRef.of(Rexes.width(table) - back, table.getRowType()));
        }
        return project.copy(project.getTraitSet(), table, projects, project.getRowType());
    }
}
