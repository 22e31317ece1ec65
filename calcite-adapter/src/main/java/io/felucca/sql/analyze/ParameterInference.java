package io.felucca.sql.analyze;

import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.sql.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/** Types the parameters among a call's operands, from the other operands or from what its function takes. */
final class ParameterInference {
    private static final Pattern PLACEHOLDER = Pattern.compile("<([A-Z_]+)");

    private final ParameterTypes parameters;
    private final Functions functions;
    private final SqlValidator validator;
    private final SqlValidatorScope scope;

    ParameterInference(ParameterTypes parameters, Functions functions, SqlValidatorScope scope) {
        this.parameters = parameters;
        this.functions = functions;
        this.validator = scope.getValidator();
        this.scope = scope;
    }

    void infer(SqlCall call) {
        if (call instanceof SqlCase choice) {
            choice.getWhenOperands().forEach(condition -> give(condition, Type.BOOLEAN));
            List<SqlNode> results = new ArrayList<>(choice.getThenOperands());
            results.add(choice.getElseOperand());
            alike(results);
            return;
        }
        if (call.isA(SqlKind.QUERY) || call.getOperator() instanceof PluginCall) {
            return;
        }
        if (call.getKind() == SqlKind.CAST
                && parameters.isUntypedArray(call.operand(0))
                && call.operand(1) instanceof SqlDataTypeSpec target) {
            parameters.fillArray(call.operand(0), Types.fromCalcite(target.deriveType(validator)));
        }
        List<SqlNode> operands = new ArrayList<>();
        for (SqlNode operand : call.getOperandList()) {
            if (operand instanceof SqlNodeList list) {
                operands.addAll(list);
            } else if (operand != null) {
                operands.add(operand);
            }
        }
        if (operands.stream().anyMatch(this::needsType)) {
            infer(call, operands);
        } else if (call.isA(SqlKind.COMPARISON) && operands.get(0).getKind() == SqlKind.ROW) {
            alike(operands);
        }
    }

    private void infer(SqlCall call, List<SqlNode> operands) {
        switch (call.getKind()) {
            case CAST, SAFE_CAST -> cast(call);
            case EQUALS,
                    NOT_EQUALS,
                    LESS_THAN,
                    LESS_THAN_OR_EQUAL,
                    GREATER_THAN,
                    GREATER_THAN_OR_EQUAL,
                    IS_DISTINCT_FROM,
                    IS_NOT_DISTINCT_FROM,
                    BETWEEN,
                    IN,
                    NOT_IN,
                    SOME,
                    ALL,
                    COALESCE,
                    NULLIF,
                    GREATEST,
                    LEAST,
                    ARRAY_VALUE_CONSTRUCTOR -> alike(operands);
            case PLUS, MINUS, TIMES, DIVIDE, MOD -> arithmetic(call, operands);
            case AND, OR, NOT, IS_TRUE, IS_FALSE, IS_NOT_TRUE, IS_NOT_FALSE ->
                operands.forEach(operand -> give(operand, Type.BOOLEAN));
            case LIKE, SIMILAR, IS_NULL, IS_NOT_NULL, TRIM -> operands.forEach(operand -> give(operand, Type.VARCHAR));
            case ITEM -> give(operands.get(1), Type.INTEGER);
            case EXTRACT -> give(operands.get(1), Type.TIMESTAMP);
            case FLOOR, CEIL -> give(operands.get(0), operands.size() == 2 ? Type.TIMESTAMP : Type.DOUBLE);
            case MINUS_PREFIX, PLUS_PREFIX -> guessNumber(operands.get(0));
            case AS, ROW -> {}
            default -> bySignature(call, operands);
        }
    }

    /** Whether the node is a parameter with no type, or arithmetic on nothing but such parameters and numbers. */
    private boolean needsType(SqlNode node) {
        if (node.getKind() == SqlKind.MINUS_PREFIX || node.isA(SqlKind.BINARY_ARITHMETIC)) {
            List<SqlNode> variables = ((SqlCall) node)
                    .getOperandList().stream()
                            .filter(operand -> !(operand instanceof SqlNumericLiteral))
                            .toList();
            return !variables.isEmpty() && variables.stream().allMatch(this::needsType);
        }
        return parameters.isUntyped(node);
    }

    private void give(SqlNode node, Type type) {
        if (node instanceof SqlDynamicParam parameter) {
            parameters.like(parameter, type);
        } else if (needsType(node)) {
            ((SqlCall) node).getOperandList().forEach(operand -> give(operand, type));
        }
    }

    private void guessNumber(SqlNode node) {
        if (node instanceof SqlDynamicParam parameter && parameters.followsValues()) {
            parameters.guess(parameter, Type.DOUBLE);
        }
    }

    private void cast(SqlCall call) {
        if (call.operand(1) instanceof SqlDataTypeSpec target) {
            Type type = Types.fromCalcite(target.deriveType(validator));
            boolean text = type.kind() == Type.Kind.VARCHAR || call.getKind() == SqlKind.SAFE_CAST;
            if (!text && call.operand(0) instanceof SqlDynamicParam parameter) {
                parameters.assign(parameter, new Field(ParameterTypes.name(parameter), type, true));
            }
            give(call.operand(0), text ? Type.VARCHAR : type);
        }
    }

    /** Rows are alike field by field. */
    void alike(List<SqlNode> nodes) {
        if (nodes.stream().allMatch(node -> node.getKind() == SqlKind.ROW)) {
            int width = nodes.stream()
                    .mapToInt(row -> ((SqlCall) row).operandCount())
                    .min()
                    .orElse(0);
            for (int i = 0; i < width; i++) {
                int field = i;
                alike(nodes.stream()
                        .map(row -> ((SqlCall) row).<SqlNode>operand(field))
                        .toList());
            }
            return;
        }
        Type type = nodes.stream().anyMatch(this::needsType) ? commonType(nodes) : null;
        if (type != null) {
            nodes.forEach(node -> give(node, type));
        }
    }

    private @Nullable Type commonType(List<SqlNode> nodes) {
        List<RelDataType> known = new ArrayList<>();
        for (SqlNode node : nodes) {
            if (!needsType(node) && !SqlUtil.isNullLiteral(node, false)) {
                RelDataType type = validator.deriveType(scope, node);
                known.add(type.isStruct() ? type.getFieldList().get(0).getType() : type);
            }
        }
        if (known.isEmpty()) {
            return null;
        }
        RelDataType common = validator.getTypeFactory().leastRestrictive(known);
        RelDataType type = common == null ? known.get(0) : common;
        if (SqlTypeUtil.isIntType(type)
                && nodes.stream().allMatch(node -> node instanceof SqlLiteral || needsType(node))) {
            // A small literal says nothing about how large the parameter is.
            return Type.BIGINT;
        }
        return SqlTypeUtil.isNull(type) ? null : Types.fromCalcite(type);
    }

    private void arithmetic(SqlCall call, List<SqlNode> operands) {
        Type other = commonType(operands);
        if (other == null) {
            operands.forEach(this::guessNumber);
            return;
        }
        boolean sum = call.getKind() == SqlKind.PLUS || call.getKind() == SqlKind.MINUS;

        Type type = switch (other.kind()) {
            case INTERVAL_MILLIS, INTERVAL_MONTHS -> sum ? Type.TIMESTAMP : Type.BIGINT;
            case TIMESTAMP, DATE, TIME -> Type.INTERVAL_MILLIS;
            case TINYINT, SMALLINT -> Type.INTEGER;
            default -> other;
        };
        operands.forEach(operand -> give(operand, type));
    }

    /** Calcite tells what a function takes only in words, such as {@code LEFT(<CHARACTER>, <INTEGER>)}. */
    private void bySignature(SqlCall call, List<SqlNode> operands) {
        if (call.getOperator().getName().matches("(?i)\\|\\||CONCAT|CONCAT_WS")) {
            Type other = commonType(operands);
            boolean text = other == null || (other.kind() != Type.Kind.VARBINARY && other.kind() != Type.Kind.ARRAY);
            operands.forEach(operand -> give(operand, other == null || text ? Type.VARCHAR : other));
            return;
        }
        for (String signature : functions.signatures(call.getOperator())) {
            List<MatchResult> families =
                    PLACEHOLDER.matcher(signature).results().toList();
            if (families.size() == operands.size()) {
                for (int i = 0; i < operands.size(); i++) {
                    Type type = typeOf(families.get(i).group(1), call);
                    if (type != null) {
                        give(operands.get(i), type);
                    }
                }
                return;
            }
        }
    }

    private static @Nullable Type typeOf(String family, SqlCall call) {
        return switch (family) {
            case "CHAR", "VARCHAR", "CHARACTER", "STRING" -> Type.VARCHAR;
            case "INTEGER" ->
                call.getOperator().getName().regionMatches(true, 0, "TIMESTAMP", 0, 9) ? Type.BIGINT : Type.INTEGER;
            case "NUMERIC" -> Type.DOUBLE;
            case "BOOLEAN" -> Type.BOOLEAN;
            case "DATE" -> Type.DATE;
            case "TIMESTAMP", "DATETIME" -> Type.TIMESTAMP;
            default -> null;
        };
    }
}
