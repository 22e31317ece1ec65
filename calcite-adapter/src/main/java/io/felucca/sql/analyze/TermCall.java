package io.felucca.sql.analyze;

import io.felucca.api.Type;
import io.felucca.planner.rel.PatternTerm;
import io.felucca.sql.types.Types;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/** The operator of one {@link PatternTerm} while its query is validated. Its operands are the term's arguments. */
final class TermCall extends SqlFunction {
    /** What stands for {@code CLASSIFIER()} in an argument. Calcite allows its own only in its own clause. */
    static final SqlFunction VARIABLE =
            new SqlFunction(
                    "$CLASSIFIER",
                    SqlKind.OTHER_FUNCTION,
                    ReturnTypes.explicit(SqlTypeName.VARCHAR),
                    null,
                    OperandTypes.NILADIC,
                    SqlFunctionCategory.SYSTEM) {
                @Override
                public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
                    return Types.toCalcite(Type.VARCHAR, false);
                }
            };

    private final PatternTerm.Source source;

    /** The call as it was written, if the term is an aggregate. Validation then gives it its operator. */
    private @Nullable SqlCall aggregate;

    private @Nullable RelDataType type;

    /** Operators with one name are equal, so each term of a clause has a number of its own. */
    TermCall(int number, PatternTerm.Source source, @Nullable SqlCall aggregate) {
        super("$TERM" + number, SqlKind.OTHER_FUNCTION, null, null, OperandTypes.VARIADIC, SqlFunctionCategory.SYSTEM);
        this.source = source;
        this.aggregate = aggregate;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        RelDataType own;
        if (aggregate != null) {
            SqlCall plain = aggregate
                    .getOperator()
                    .createCall(aggregate.getFunctionQuantifier(), call.getParserPosition(), call.getOperandList());
            own = validator.deriveType(scope, plain);
            for (int i = 0; i < call.operandCount(); i++) {
                call.setOperand(i, plain.operand(i));
            }
            aggregate = plain;
        } else {
            own = call.operandCount() == 0
                    ? Types.toCalcite(Type.BIGINT, false)
                    : validator.deriveType(scope, call.operand(0));
        }
        type = validator.getTypeFactory().createTypeWithNullability(own, call.operandCount() > 0);
        return type;
    }

    @Override
    public RelDataType inferReturnType(SqlOperatorBinding binding) {
        return Objects.requireNonNull(type);
    }

    PatternTerm term(List<RexNode> arguments) {
        SqlLiteral quantifier = aggregate == null ? null : aggregate.getFunctionQuantifier();
        return new PatternTerm(
                source,
                arguments,
                aggregate == null ? null : (SqlAggFunction) aggregate.getOperator(),
                quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT,
                Objects.requireNonNull(type));
    }
}
