package io.felucca.sql.codegen;

import com.google.common.collect.Lists;
import io.felucca.sql.scalar.Casts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Rewrites an expression into the shapes that are translated: SEARCH becomes comparisons, a long list of equalities
 * becomes {@link #IN_SET}, and no AND, OR, COALESCE or CASE is so wide that it could not be split among methods.
 */
final class Normalizer extends RexShuttle {
    /** Whether the first operand equals one of the others, which are constants and not NULL. */
    static final SqlOperator IN_SET = new SqlSpecialOperator("IN_SET", SqlKind.OTHER_FUNCTION);

    private static final int WIDEST = 16;
    private static final int SMALLEST_SET = 8;

    private final RexBuilder builder;

    Normalizer(RexBuilder builder) {
        this.builder = builder;
    }

    @Override
    public RexNode visitCall(RexCall original) {
        if (original.isA(SqlKind.SEARCH)) {
            return new Searches(builder).expand(original).accept(this);
        }
        Optional<RexNode> byField = new RowComparisons(builder).expand(original);
        if (byField.isPresent()) {
            return byField.get().accept(this);
        }
        RexCall call = (RexCall) super.visitCall(original);
        return switch (call.getKind()) {
            case OR -> narrow(call, withSets(call.getOperands(), SqlKind.EQUALS));
            case AND -> narrow(call, withSets(call.getOperands(), SqlKind.NOT_EQUALS));
            case COALESCE -> narrow(call, call.getOperands());
            case CASE -> narrowCase(call);
            default -> call;
        };
    }

    private RexNode narrow(RexCall call, List<RexNode> operands) {
        if (operands.size() == 1 && !call.isA(SqlKind.COALESCE)) {
            return operands.get(0);
        } else if (operands.size() <= WIDEST) {
            return builder.makeCall(call.getType(), call.getOperator(), operands);
        }
        // Only the whole is known not to be NULL.
        RelDataType partType = builder.getTypeFactory().createTypeWithNullability(call.getType(), true);
        List<RexNode> parts = new ArrayList<>();
        for (List<RexNode> part : Lists.partition(operands, WIDEST)) {
            parts.add(part.size() == 1 ? part.get(0) : builder.makeCall(partType, call.getOperator(), part));
        }
        return narrow(call, parts);
    }

    private RexNode narrowCase(RexCall call) {
        List<RexNode> operands = call.getOperands();
        RexNode rest = operands.get(operands.size() - 1);
        for (List<RexNode> branches :
                Lists.reverse(Lists.partition(operands.subList(0, operands.size() - 1), WIDEST))) {
            List<RexNode> part = new ArrayList<>(branches);
            part.add(rest);
            rest = builder.makeCall(call.getType(), call.getOperator(), part);
        }
        return rest;
    }

    /** Gathers the comparisons of one expression with many constants, at the place of the first. */
    private List<RexNode> withSets(List<RexNode> terms, SqlKind comparison) {
        Map<RexNode, List<RexNode>> sets = new HashMap<>();
        for (RexNode term : terms) {
            sought(term, comparison)
                    .ifPresent(sought -> sets.computeIfAbsent(sought, key -> new ArrayList<>(List.of(key)))
                            .add(((RexCall) term).getOperands().get(1)));
        }
        Set<RexNode> placed = new HashSet<>();
        List<RexNode> result = new ArrayList<>();
        for (RexNode term : terms) {
            List<RexNode> set = sought(term, comparison).map(sets::get).orElse(List.of());
            if (set.size() <= SMALLEST_SET) {
                result.add(term);
            } else if (placed.add(set.get(0))) {
                RexNode in = builder.makeCall(term.getType(), IN_SET, set);
                result.add(comparison == SqlKind.EQUALS ? in : builder.makeCall(SqlStdOperatorTable.NOT, in));
            }
        }
        return result;
    }

    private static Optional<RexNode> sought(RexNode term, SqlKind comparison) {
        if (!term.isA(comparison) || !(term instanceof RexCall call)) {
            return Optional.empty();
        }
        RexNode sought = call.getOperands().get(0);
        RexNode member = call.getOperands().get(1);
        boolean fits = CalciteCall.isBorder(sought)
                && CalciteCall.isBorder(member)
                && Variability.of(sought) != Variability.PER_CALL
                && Literals.fold(member, Casts.common(Translator.type(sought), Translator.type(member)))
                        .isPresent();
        return fits ? Optional.of(sought) : Optional.empty();
    }
}
