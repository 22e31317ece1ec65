package io.felucca.sql.codegen;

import io.felucca.runtime.calc.FilterTerms;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.Stage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** Compiles each term of a filter by itself, so that their order can change while the query runs. */
public final class TermWriter {
    private static final int MOST_TERMS = 16;

    private TermWriter() {}

    /**
     * A filter and a projection as terms; or nothing if they must be, or are better as, one loop. That is so for two simple
     * tests, for a filter with a changing function, and for one that calls what the projection also does.
     *
     * @param keep is given each class that is generated
     */
    public static Optional<FilterTerms> write(
            RexBuilder builder,
            RelDataType input,
            RexNode condition,
            List<RexNode> projects,
            Function<GeneratedCode<Stage>, Code<Stage>> keep) {
        Normalizer normalizer = new Normalizer(builder);
        List<RexNode> conjuncts = Expressions.conjuncts(condition, normalizer);
        if (conjuncts.size() < 2
                || (conjuncts.size() == 2 && conjuncts.stream().allMatch(Expressions::isSimple))
                || conjuncts.size() > MOST_TERMS
                || !Expressions.isDeterministic(condition)) {
            return Optional.empty();
        }
        List<RexNode> computed = normalizer.apply(projects);
        List<List<RexNode>> groups = group(conjuncts);
        if (groups.size() < 2 || !Collections.disjoint(calls(conjuncts), calls(computed))) {
            return Optional.empty();
        }
        List<FilterTerms.Term> terms = new ArrayList<>();
        for (List<RexNode> group : groups) {
            terms.add(new FilterTerms.Term(
                    group.stream()
                            .map(each -> ExpressionText.of(each, input.getFieldNames()))
                            .collect(Collectors.joining(" AND ")),
                    keep.apply(CalculationWriter.stage(builder, input, group, List.of())),
                    group.stream().mapToDouble(ExpressionCost::nanos).sum()));
        }
        return Optional.of(new FilterTerms(
                terms,
                computed.isEmpty() ? null : keep.apply(CalculationWriter.stage(builder, input, List.of(), computed))));
    }

    /** A conjunct that repeats a call of an earlier one stays with it, so that the call is made once. */
    private static List<List<RexNode>> group(List<RexNode> conjuncts) {
        List<List<RexNode>> groups = new ArrayList<>();
        for (RexNode conjunct : conjuncts) {
            Set<RexNode> own = calls(List.of(conjunct));
            groups.stream()
                    .filter(group -> !Collections.disjoint(calls(group), own))
                    .findFirst()
                    .ifPresentOrElse(
                            group -> group.add(conjunct), () -> groups.add(new ArrayList<>(List.of(conjunct))));
        }
        return groups;
    }

    /** The calls of functions that are made for each row. */
    private static Set<RexNode> calls(List<RexNode> expressions) {
        Set<RexNode> calls = new HashSet<>();
        for (RexNode expression : expressions) {
            if (expression instanceof RexCall call && !Expressions.isConstant(call)) {
                calls.addAll(calls(call.getOperands()));
                if (ExpressionCost.isFunction(call)) {
                    calls.add(call);
                }
            }
        }
        return calls;
    }
}
