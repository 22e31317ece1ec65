package io.felucca.sql.codegen;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Reads the {@link Guard} of a filter's condition. */
public final class Guards {
    private static final Set<SqlKind> COMPARISONS = Set.of(
            SqlKind.EQUALS,
            SqlKind.LESS_THAN,
            SqlKind.LESS_THAN_OR_EQUAL,
            SqlKind.GREATER_THAN,
            SqlKind.GREATER_THAN_OR_EQUAL);

    private final List<Integer> columns;

    private Guards(List<Integer> columns) {
        this.columns = columns;
    }

    /**
     * Takes the conjuncts in the order that they are evaluated, up to the first that can fail.
     *
     * @param columns the guard's number for each of the condition's columns
     */
    public static Guard of(RexBuilder builder, RexNode condition, List<Integer> columns) {
        Guards guards = new Guards(columns);
        List<Guard> parts = new ArrayList<>();
        for (RexNode conjunct : Expressions.conjuncts(condition, new Normalizer(builder))) {
            Guard part = guards.read(conjunct);
            if (part == null) {
                break;
            }
            parts.add(part);
        }
        return new Guard.All(parts);
    }

    /** Null if evaluating the condition can fail. */
    private @Nullable Guard read(RexNode node) {
        if (node instanceof RexInputRef flag) {
            return new ColumnTest(columns.get(flag.getIndex()), Type.BOOLEAN, SqlKind.EQUALS, none -> true, false);
        }
        Guard guard = node instanceof RexCall call ? readCall(call) : null;
        return guard == null && Expressions.isSimple(node) ? Guard.OPEN : guard;
    }

    private @Nullable Guard readCall(RexCall call) {
        List<RexNode> operands = call.getOperands();
        if (call.isA(SqlKind.AND) || call.isA(SqlKind.IS_TRUE)) {
            return junction(operands, this::read, Guard.All::new);
        } else if (call.isA(SqlKind.OR)) {
            return junction(operands, this::read, Guard.Any::new);
        } else if (!operands.stream().allMatch(CalciteCall::isBorder)) {
            return null;
        }
        boolean asDoubles = operands.stream().map(Translator::type).anyMatch(Type::isFloatingPoint);
        if (call.getOperator().equals(Normalizer.IN_SET)) {
            return junction(
                    operands.subList(1, operands.size()),
                    member -> test(operands.get(0), SqlKind.EQUALS, member, asDoubles),
                    Guard.Any::new);
        } else if (!COMPARISONS.contains(call.getKind())) {
            return null;
        }
        Guard test = test(operands.get(0), call.getKind(), operands.get(1), asDoubles);
        return test != null ? test : test(operands.get(1), call.getKind().reverse(), operands.get(0), asDoubles);
    }

    private static @Nullable Guard junction(
            List<RexNode> operands, Function<RexNode, @Nullable Guard> reader, Function<List<Guard>, Guard> joiner) {
        List<Guard> parts = new ArrayList<>();
        for (RexNode operand : operands) {
            Guard part = reader.apply(operand);
            if (part == null) {
                return null;
            }
            parts.add(part);
        }
        return joiner.apply(parts);
    }

    private @Nullable Guard test(RexNode left, SqlKind comparison, RexNode right, boolean asDoubles) {
        Function<Batch, @Nullable Object> operand = fixedValue(right);
        if (operand == null || !(withoutCasts(left) instanceof RexInputRef column)) {
            return null;
        }
        Type type = Translator.type(column);
        boolean numbers = SqlTypeUtil.isNumeric(column.getType()) && SqlTypeUtil.isNumeric(right.getType());
        boolean ordered = switch (type.kind()) {
            case ARRAY, ABSTRACT -> false;
            case DECIMAL -> numbers && !asDoubles;
            default -> numbers || type.kind() == Translator.type(right).kind();
        };
        return ordered ? new ColumnTest(columns.get(column.getIndex()), type, comparison, operand, asDoubles) : null;
    }

    private static @Nullable Function<Batch, @Nullable Object> fixedValue(RexNode node) {
        if (withoutCasts(node) instanceof RexDynamicParam parameter) {
            int number = parameter.getIndex();
            return arguments -> arguments.column(number).get(0);
        }
        Object value = Literals.fold(node, Translator.type(node)).orElse(null);
        return value == null ? null : arguments -> value;
    }

    /** What is under casts that keep its value, and perhaps one that makes a number a double. */
    private static RexNode withoutCasts(RexNode node) {
        RexNode plain = Widening.strip(node);
        if (plain.isA(SqlKind.CAST) && Translator.type(plain).equals(Type.DOUBLE)) {
            RexNode number = ((RexCall) plain).getOperands().get(0);
            return SqlTypeUtil.isNumeric(number.getType()) ? Widening.strip(number) : plain;
        }
        return plain;
    }
}
