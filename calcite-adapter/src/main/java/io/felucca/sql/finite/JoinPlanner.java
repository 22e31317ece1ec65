package io.felucca.sql.finite;

import io.felucca.planner.function.Likeness;
import io.felucca.planner.function.Routines;
import io.felucca.runtime.code.PairCondition;
import io.felucca.runtime.join.Proximity;
import io.felucca.runtime.scan.Restriction;
import io.felucca.sql.codegen.ExpressionText;
import io.felucca.sql.codegen.Expressions;
import io.felucca.sql.codegen.GeneratedCode;
import io.felucca.sql.codegen.PluginComparison;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Plans joins. A run of inner joins is put in a new order: it starts with the input that its filters narrow most, and
 * goes on to inputs that an equality ties to those already joined, so that no cross product is made that can be avoided.
 */
final class JoinPlanner {
    /** An input of a join, whose fields the join numbers from {@code offset}. */
    private record Input(RelNode rel, int offset) {
        ImmutableBitSet fields() {
            return ImmutableBitSet.range(offset, offset + rel.getRowType().getFieldCount());
        }
    }

    private final RelPlanner planner;
    private final RexBuilder builder;

    JoinPlanner(RelPlanner planner) {
        this.planner = planner;
        this.builder = planner.level().builder();
    }

    Draft plan(Join join, List<RexNode> filters, ImmutableBitSet needed) {
        return join.getJoinType() == JoinRelType.INNER ? inner(join, filters, needed) : outer(join, filters, needed);
    }

    Draft lateral(Correlate correlate, List<RexNode> filters, ImmutableBitSet needed) {
        Input left = new Input(correlate.getLeft(), 0);
        Input right = new Input(correlate.getRight(), left.fields().length());
        List<RexNode> above = new ArrayList<>(filters);
        List<RexNode> below = takeWithin(above, left.fields());
        ImmutableBitSet wanted = needed.union(Draft.used(above));
        ImmutableBitSet leftFields = wanted.intersect(left.fields());
        ImmutableBitSet rightFields = wanted.intersect(right.fields());
        Level inner = planner.level().inner(correlate);
        Operator rightRows = new RelPlanner(inner, right.rel()).plan(rightFields.shift(-right.offset()));
        List<RexNode> columns = new ArrayList<>();
        inner.arguments().forEach(argument -> columns.add(planner.level().adopt(argument, correlate)));
        Draft draft = planner.plan(left.rel(), below, leftFields.union(Draft.used(columns)));
        columns.addAll(draft.refs(leftFields));
        int arguments = inner.arguments().size();
        Operator joined = new LateralOperator(
                draft.build(columns), arguments, rightRows, correlate.getJoinType() == JoinRelType.LEFT);
        return Draft.of(builder, joined, arguments, wanted).filter(above);
    }

    private Draft outer(Join join, List<RexNode> filters, ImmutableBitSet needed) {
        Input left = new Input(join.getLeft(), 0);
        Input right = new Input(join.getRight(), left.fields().length());
        JoinRelType type = join.getJoinType();
        List<RexNode> on = factored(planner.conjuncts(join.getCondition(), join));
        List<RexNode> above = new ArrayList<>(filters);
        // WHERE may filter a side that is never padded with NULLs, and ON a side whose unmatched rows are not kept.
        List<RexNode> leftFilters =
                type == JoinRelType.FULL ? List.of() : takeWithin(type == JoinRelType.LEFT ? above : on, left.fields());
        List<RexNode> rightFilters = type == JoinRelType.FULL
                ? List.of()
                : takeWithin(type == JoinRelType.LEFT ? on : above, right.fields());
        ImmutableBitSet wanted = needed.union(Draft.used(above));
        ImmutableBitSet read = wanted.union(Draft.used(on));
        return join(
                        plan(left, leftFilters, read),
                        left.fields(),
                        plan(right, rightFilters, read),
                        right.fields(),
                        type,
                        on,
                        wanted)
                .filter(above);
    }

    private Draft inner(Join join, List<RexNode> filters, ImmutableBitSet needed) {
        List<Input> inputs = new ArrayList<>();
        List<RexNode> conditions = new ArrayList<>();
        flatten(join, 0, inputs, conditions);
        conditions.addAll(filters);
        List<RexNode> pending = factored(conditions);
        List<RexNode> last = new ArrayList<>(take(pending, condition -> !Expressions.isDeterministic(condition)));
        last.addAll(takeCostly(pending, inputs));
        Map<Input, List<RexNode>> own = new HashMap<>();
        inputs.forEach(input -> own.put(input, takeWithin(pending, input.fields())));
        ImmutableBitSet wanted = needed.union(Draft.used(last));
        Draft joined = null;
        ImmutableBitSet covered = ImmutableBitSet.of();
        while (!inputs.isEmpty()) {
            ImmutableBitSet before = covered;
            Input next = Collections.max(
                    inputs,
                    Comparator.<Input>comparingInt(input -> tie(before, input.fields(), pending))
                            .thenComparingInt(input -> narrowness(Objects.requireNonNull(own.get(input)))));
            inputs.remove(next);
            Draft draft = plan(next, Objects.requireNonNull(own.get(next)), wanted.union(Draft.used(pending)));
            covered = covered.union(next.fields());
            List<RexNode> on = takeWithin(pending, covered);
            joined = joined == null
                    ? draft
                    : join(
                            joined,
                            before,
                            draft,
                            next.fields(),
                            JoinRelType.INNER,
                            on,
                            wanted.union(Draft.used(pending)));
        }
        return Objects.requireNonNull(joined).filter(last);
    }

    /**
     * The costly conditions that are better tested after the join, on all cores: those on pairs, unless they are indexed, and
     * those on one input, if the join may drop rows more cheaply.
     */
    private static List<RexNode> takeCostly(List<RexNode> conditions, List<Input> inputs) {
        Predicate<RexNode> onPairs = condition ->
                inputs.stream().noneMatch(input -> input.fields().contains(Draft.used(List.of(condition))));
        boolean drops =
                conditions.stream().anyMatch(condition -> onPairs.test(condition) && !Routines.isSlow(condition));
        return take(
                conditions,
                condition -> Routines.isCostly(condition)
                        && (onPairs.test(condition)
                                ? !condition.isA(SqlKind.EQUALS) && !isThreshold(condition, inputs)
                                : drops));
    }

    private static boolean isThreshold(RexNode condition, List<Input> inputs) {
        return inputs.stream()
                .anyMatch(input -> threshold(
                                condition,
                                input.fields(),
                                Draft.used(List.of(condition)).except(input.fields()))
                        .isPresent());
    }

    private static Optional<Likeness.Threshold> threshold(
            RexNode condition, ImmutableBitSet left, ImmutableBitSet right) {
        return Likeness.threshold(condition, value -> usesOnly(value, left), value -> usesOnly(value, right))
                .filter(found -> Expressions.isDeterministic(condition));
    }

    private void flatten(RelNode rel, int offset, List<Input> inputs, List<RexNode> conditions) {
        if (rel instanceof Join join && join.getJoinType() == JoinRelType.INNER) {
            flatten(join.getLeft(), offset, inputs, conditions);
            flatten(join.getRight(), offset + join.getLeft().getRowType().getFieldCount(), inputs, conditions);
            planner.conjuncts(join.getCondition(), join).forEach(part -> conditions.add(RexUtil.shift(part, offset)));
        } else {
            inputs.add(new Input(rel, offset));
        }
    }

    /** Brings out an equality that every branch of an OR repeats. */
    private List<RexNode> factored(List<RexNode> conditions) {
        List<RexNode> parts = new ArrayList<>();
        for (RexNode condition : conditions) {
            boolean worthwhile = condition.isA(SqlKind.OR)
                    && ((RexCall) condition).getOperands().stream().allMatch(branch -> branch.isA(SqlKind.AND))
                    && Expressions.isDeterministic(condition);
            parts.addAll(RelOptUtil.conjunctions(worthwhile ? RexUtil.pullFactors(builder, condition) : condition));
        }
        return parts;
    }

    /** 2 if an equality ties an input to the fields already joined, 1 if some other condition does, else 0. */
    private int tie(ImmutableBitSet joined, ImmutableBitSet input, List<RexNode> conditions) {
        int tie = 0;
        for (RexNode condition : conditions) {
            if (joined.union(input).contains(RelOptUtil.InputFinder.bits(condition))) {
                tie = Math.max(tie, key(condition, joined, input).isPresent() ? 2 : 1);
            }
        }
        return tie;
    }

    /** 2 if a filter is an equality with a constant, 1 if there is any other filter, else 0. */
    private static int narrowness(List<RexNode> filters) {
        boolean equality = filters.stream()
                .flatMap(filter -> ScanPlanner.alternatives(filter).stream())
                .anyMatch(test -> test.comparison() == Restriction.Comparison.EQUAL);
        return equality ? 2 : filters.isEmpty() ? 0 : 1;
    }

    private Optional<Equality> key(RexNode condition, ImmutableBitSet left, ImmutableBitSet right) {
        return Equality.of(builder, condition, side -> usesOnly(side, left), side -> usesOnly(side, right));
    }

    private static boolean usesOnly(RexNode expression, ImmutableBitSet fields) {
        ImmutableBitSet used = RelOptUtil.InputFinder.bits(expression);
        return !used.isEmpty() && fields.contains(used);
    }

    private static List<RexNode> takeWithin(List<RexNode> conditions, ImmutableBitSet fields) {
        return take(
                conditions,
                condition -> fields.contains(RelOptUtil.InputFinder.bits(condition))
                        && Expressions.isDeterministic(condition));
    }

    private static List<RexNode> take(List<RexNode> conditions, Predicate<RexNode> test) {
        List<RexNode> taken = conditions.stream().filter(test).toList();
        conditions.removeIf(test);
        return taken;
    }

    /** Plans an input. Its filters, and the fields of its draft, are numbered as the join numbers them. */
    private Draft plan(Input input, List<RexNode> filters, ImmutableBitSet needed) {
        ImmutableBitSet own = needed.intersect(input.fields()).shift(-input.offset());
        Draft draft = planner.plan(
                input.rel(),
                filters.stream()
                        .map(filter -> RexUtil.shift(filter, -input.offset()))
                        .toList(),
                own);
        Map<Integer, RexNode> renumbered = new TreeMap<>();
        own.forEach(field -> renumbered.put(
                field + input.offset(), draft.refs(List.of(field)).get(0)));
        return draft.project(renumbered);
    }

    private Draft join(
            Draft left,
            ImmutableBitSet leftFields,
            Draft right,
            ImmutableBitSet rightFields,
            JoinRelType type,
            List<RexNode> on,
            ImmutableBitSet needed) {
        List<Equality> keys = new ArrayList<>();
        List<RexNode> rest = new ArrayList<>();
        on.forEach(condition ->
                key(condition, leftFields, rightFields).ifPresentOrElse(keys::add, () -> rest.add(condition)));
        ImmutableBitSet kept = needed.union(Draft.used(rest));
        Map<Integer, Integer> positions = new HashMap<>();
        List<RexNode> leftLeading =
                new ArrayList<>(keys.stream().map(Equality::left).toList());
        List<RexNode> rightLeading =
                new ArrayList<>(keys.stream().map(Equality::right).toList());
        Optional<Likeness.Threshold> threshold = rest.stream()
                .flatMap(condition -> threshold(condition, leftFields, rightFields).stream())
                .findFirst();
        threshold.ifPresent(by -> leftLeading.add(by.likeness().left()));
        threshold.ifPresent(by -> rightLeading.add(by.likeness().right()));
        Proximity proximity =
                threshold.map(by -> PluginComparison.of(by, keys.size())).orElse(null);
        Operator leftRows = side(left, leftLeading, kept.intersect(leftFields), 0, positions);
        int leftWidth = leftRows.fields().size();
        Operator rightRows = side(right, rightLeading, kept.intersect(rightFields), leftWidth, positions);
        List<Boolean> nullMatches = keys.stream().map(Equality::nullMatches).toList();
        StringJoiner text = new StringJoiner(" AND ");
        for (int i = 0; i < keys.size(); i++) {
            text.add(leftRows.names().get(i) + " = " + rightRows.names().get(i));
        }
        GeneratedCode<PairCondition> code = null;
        if (!rest.isEmpty()) {
            Draft pair = Draft.of(
                    builder, new JoinOperator(leftRows, rightRows, type, nullMatches, null, null, ""), positions);
            RexNode condition = Draft.substitute(Draft.conjunction(builder, rest), pair.columns()::get);
            code = Expressions.pairCondition(builder, Draft.rowType(leftRows), Draft.rowType(rightRows), condition);
            text.add(ExpressionText.of(condition, pair.source().names()));
        }
        return Draft.of(
                builder,
                new JoinOperator(leftRows, rightRows, type, nullMatches, proximity, code, text.toString()),
                positions);
    }

    /** One side's keys and then its other fields, whose places in the joined row are put in {@code positions}. */
    private static Operator side(
            Draft draft, List<RexNode> keys, ImmutableBitSet fields, int first, Map<Integer, Integer> positions) {
        List<RexNode> columns = new ArrayList<>(keys);
        for (int field : fields) {
            int at = 0;
            while (at < keys.size() && !(keys.get(at) instanceof RexInputRef key && key.getIndex() == field)) {
                at++;
            }
            if (at == keys.size()) {
                at = columns.size();
                columns.addAll(draft.refs(List.of(field)));
            }
            positions.put(field, first + at);
        }
        return draft.build(columns);
    }
}
