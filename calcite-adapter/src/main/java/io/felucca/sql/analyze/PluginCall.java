package io.felucca.sql.analyze;

import io.felucca.api.Type;
import io.felucca.planner.function.PluginFunction;
import io.felucca.spi.ScalarFunction;
import io.felucca.sql.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.jspecify.annotations.Nullable;

/** The operator of one call to a plug-in's function. It picks the overload that needs the fewest conversions. */
final class PluginCall extends SqlFunction {
    private static final int NO_MATCH = 1000;

    private final List<ScalarFunction> overloads;
    private final ParameterTypes parameters;
    private @Nullable ScalarFunction chosen;

    PluginCall(List<ScalarFunction> overloads, ParameterTypes parameters) {
        super(
                overloads.get(0).name(),
                SqlKind.OTHER_FUNCTION,
                null,
                null,
                OperandTypes.VARIADIC,
                SqlFunctionCategory.SYSTEM);
        this.overloads = overloads;
        this.parameters = parameters;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        List<@Nullable Type> arguments = new ArrayList<>();
        for (SqlNode operand : call.getOperandList()) {
            boolean untyped = parameters.isUntyped(operand) || SqlUtil.isNullLiteral(operand, false);
            arguments.add(untyped ? null : Types.fromCalcite(validator.deriveType(scope, operand)));
        }
        ScalarFunction function = choose(call, arguments);
        chosen = function;
        for (int i = 0; i < arguments.size(); i++) {
            if (call.operand(i) instanceof SqlDynamicParam parameter) {
                parameters.fix(parameter, function.parameters().get(i));
            }
        }
        return Types.toCalcite(function.result(), true);
    }

    RexNode convert(SqlRexContext context, SqlCall call) {
        ScalarFunction function = Objects.requireNonNull(chosen);
        List<RexNode> operands = new ArrayList<>();
        for (int i = 0; i < call.operandCount(); i++) {
            Type wanted = function.parameters().get(i);
            if (SqlUtil.isNullLiteral(call.operand(i), false)) {
                operands.add(context.getRexBuilder().makeNullLiteral(Types.toCalcite(wanted, true)));
                continue;
            }
            RexNode operand = context.convertExpression(call.operand(i));
            RelDataType target = Types.toCalcite(wanted, operand.getType().isNullable());
            boolean fits = cost(Types.fromCalcite(operand.getType()), wanted) == 0;
            operands.add(fits ? operand : context.getRexBuilder().makeCast(target, operand));
        }
        RelDataType result = Types.toCalcite(function.result(), true);
        PluginFunction operator = new PluginFunction(function, ReturnTypes.explicit(result), OperandTypes.VARIADIC);
        return context.getRexBuilder().makeCall(result, operator, operands);
    }

    private ScalarFunction choose(SqlCall call, List<@Nullable Type> arguments) {
        ScalarFunction best = null;
        int least = NO_MATCH;
        for (ScalarFunction overload : overloads) {
            int cost = overload.parameters().size() == arguments.size() ? 0 : NO_MATCH;
            for (int i = 0; i < arguments.size() && cost < NO_MATCH; i++) {
                cost += cost(arguments.get(i), overload.parameters().get(i));
            }
            if (cost < least) {
                best = overload;
                least = cost;
            }
        }
        if (best == null && Functions.isUnsupportedComparison(getName(), arguments)) {
            throw Syntax.unsupported(call, getName() + signature(arguments));
        }
        if (best == null || call.getFunctionQuantifier() != null) {
            String forms = overloads.stream()
                    .map(overload -> signature(overload.parameters()))
                    .collect(Collectors.joining(" or "));
            throw Syntax.invalid(
                    call, getName() + " cannot take " + signature(arguments) + ". It takes " + forms + ".");
        }
        return best;
    }

    /** How far an argument is from a parameter's type. A NULL or {@code ?} has no type, and fits any. */
    private static int cost(@Nullable Type given, Type wanted) {
        if (given == null || given.equals(wanted)) {
            return 0;
        }
        boolean same = given.kind() == wanted.kind();
        return switch (wanted.kind()) {
            case VARCHAR, VARBINARY -> !same ? NO_MATCH : wanted.precision() == Type.UNLIMITED ? 0 : 1;
            case TINYINT, SMALLINT, INTEGER, BIGINT ->
                !given.isInteger() ? NO_MATCH : given.kind().compareTo(wanted.kind()) < 0 ? 1 : 4;
            case DECIMAL -> given.isInteger() || (same && given.scale() <= wanted.scale()) ? 2 : NO_MATCH;
            case DOUBLE ->
                given.isInteger() || given.isFloatingPoint() || given.kind() == Type.Kind.DECIMAL ? 3 : NO_MATCH;
            case TIMESTAMP -> given.equals(Type.DATE) ? 1 : NO_MATCH;
            case ABSTRACT -> given.kind() == Type.Kind.VARBINARY ? 1 : NO_MATCH;
            case ARRAY -> same ? cost(given.element(), Objects.requireNonNull(wanted.element())) : NO_MATCH;
            default -> NO_MATCH;
        };
    }

    private static String signature(List<? extends @Nullable Type> types) {
        return types.stream()
                .map(type -> type == null ? "?" : type.kind() == Type.Kind.ARRAY ? type.toString() : type.name())
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
