package io.felucca.sql.parse;

import io.felucca.api.SqlState;
import io.felucca.planner.rel.PatternClause;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * The operator of the WHERE into which a {@code MATCH_RECOGNIZE} is put, so that Calcite validates its expressions as
 * those of a plain query. Its operands are the columns of PARTITION BY, those of ORDER BY, and the conditions.
 *
 * <pre>
 * SELECT keys, measures FROM input WHERE MATCH_RECOGNIZE(keys, order, conditions)
 * </pre>
 *
 * With ALL ROWS PER MATCH, the order comes after the keys in the select list too, and {@code *} after the measures.
 */
public final class Recognize extends SqlFunction {
    /**
     * What the clause says besides its expressions.
     *
     * @param order the direction of each key; their fields are the numbers of the operands
     * @param defined the variable of each condition
     * @param variables by name in any case, each variable and each subset
     * @param measures how many there are
     */
    public record Parts(
            PatternClause clause,
            int keys,
            List<RelFieldCollation> order,
            List<Integer> defined,
            Map<String, NavigableSet<Integer>> variables,
            int measures,
            Position position) {
        /** The number of the operand that is the first condition. */
        public int firstCondition() {
            return keys + order.size();
        }
    }

    private final Parts parts;

    Recognize(Parts parts) {
        super(
                "MATCH_RECOGNIZE",
                SqlKind.OTHER_FUNCTION,
                ReturnTypes.BOOLEAN_NOT_NULL,
                null,
                OperandTypes.VARIADIC,
                SqlFunctionCategory.SYSTEM);
        this.parts = parts;
    }

    /** The parts of the clause that a query stands for; null if it is any other query. */
    public static @Nullable Parts of(SqlSelect select) {
        return select.getWhere() instanceof SqlCall call && call.getOperator() instanceof Recognize recognize
                ? recognize.parts
                : null;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        for (int i = 0; i < call.operandCount(); i++) {
            RelDataType type = validator.deriveType(scope, call.operand(i));
            if (i >= parts.firstCondition() && !SqlTypeUtil.isBoolean(type)) {
                String variable = parts.clause().names().get(parts.defined().get(i - parts.firstCondition()));
                SqlParserPos position = call.operand(i).getParserPosition();
                throw new Position(position.getLineNum(), position.getColumnNum())
                        .error(SqlState.BAD_SQL, "the definition of " + variable + " must be a condition");
            }
        }
        return validator.getTypeFactory().createSqlType(SqlTypeName.BOOLEAN);
    }
}
