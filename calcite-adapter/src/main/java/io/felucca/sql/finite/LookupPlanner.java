package io.felucca.sql.finite;

import io.felucca.planner.function.Likeness;
import io.felucca.runtime.code.PairCondition;
import io.felucca.sql.codegen.Expressions;
import io.felucca.sql.codegen.GeneratedCode;
import io.felucca.sql.codegen.PluginComparison;
import io.felucca.sql.types.Collations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Plans, within a correlated subquery, a node that is the same for every outer row. Its rows are kept, and each outer row
 * finds its own by equal keys and by a similarity index.
 */
final class LookupPlanner {
    /** A sort by likeness above the node, whose {@code range} is its offset and its limit. */
    private record Ranking(Likeness likeness, List<RexNode> range, boolean nullsFirst) {}

    private final RelPlanner planner;
    private final Level level;
    private final RexBuilder builder;

    LookupPlanner(RelPlanner planner) {
        this.planner = planner;
        this.level = planner.level();
        this.builder = level.builder();
    }

    Draft plan(RelNode rel, List<RexNode> filters, ImmutableBitSet needed) {
        return plan(rel, filters, needed, null);
    }

    /** Enough of a sort's input for its answer, if it takes the first few such rows by their likeness to an outer value. */
    Optional<Draft> nearest(Sort sort, List<RexNode> range, ImmutableBitSet needed) {
        if (sort.fetch == null
                || sort.getCollation().getKeys().isEmpty()
                || !(sort.getInput() instanceof Project project)
                || project.containsOver()
                || RexUtil.SubQueryFinder.containsSubQuery(project)) {
            return Optional.empty();
        }
        Filter filter = project.getInput() instanceof Filter below ? below : null;
        RelNode rel = filter == null ? project.getInput() : filter.getInput();
        if (!RelPlanner.isSameForEveryOuterRow(rel)) {
            return Optional.empty();
        }
        Map<Integer, RexNode> fields = new TreeMap<>();
        needed.forEach(
                field -> fields.put(field, level.adopt(project.getProjects().get(field), project)));
        RelFieldCollation key = sort.getCollation().getFieldCollations().get(0);
        boolean nullsFirst = Collations.key(0, key.direction, key.nullDirection).nullsFirst();
        return Likeness.of(Objects.requireNonNull(fields.get(key.getFieldIndex())), this::isOuter, this::isStored)
                .filter(likeness -> likeness.isDistance() != key.direction.isDescending())
                .map(likeness -> plan(
                                rel,
                                filter == null ? List.of() : planner.conjuncts(filter.getCondition(), filter),
                                Draft.used(List.copyOf(fields.values())),
                                new Ranking(likeness, range, nullsFirst))
                        .project(fields));
    }

    private Draft plan(RelNode rel, List<RexNode> filters, ImmutableBitSet needed, @Nullable Ranking ranking) {
        List<RexNode> fixed = new ArrayList<>();
        List<RexNode> rest = new ArrayList<>();
        List<RexNode> leading = new ArrayList<>();
        List<RexNode> sought = new ArrayList<>();
        for (RexNode filter : filters) {
            Optional<Equality> key = Equality.of(
                            builder,
                            filter,
                            side -> !level.isCorrelated(side) && !Expressions.isConstant(side),
                            this::isOuter)
                    .filter(equality -> !equality.nullMatches());
            if (key.isPresent()) {
                leading.add(key.get().left());
                sought.add(key.get().right());
            } else {
                (level.isCorrelated(filter) || !Expressions.isDeterministic(filter) ? rest : fixed).add(filter);
            }
        }
        Optional<Likeness.Threshold> threshold = rest.stream()
                .flatMap(filter -> Likeness.threshold(filter, this::isOuter, this::isStored).stream())
                .findFirst();
        Optional<Ranking> ranked = Optional.ofNullable(ranking)
                .filter(given -> threshold.isEmpty() && rest.stream().allMatch(Expressions::isDeterministic));
        threshold.ifPresent(by -> leading.add(by.likeness().right()));
        ranked.ifPresent(by -> leading.add(by.likeness().right()));

        ImmutableBitSet kept = needed.union(Draft.used(rest));
        Draft draft = planner.planOnce(rel, fixed, kept.union(Draft.used(leading)));
        Operator input = draft.build(
                Stream.concat(leading.stream(), draft.refs(kept).stream()).toList());
        Draft rows = Draft.of(builder, input, leading.size(), kept);
        SimilarSearch search = threshold
                .map(by -> within(by, sought.size()))
                .or(() -> ranked.map(by -> ranked(by, sought.size(), rows, rest)))
                .orElse(null);
        Operator lookup = new LookupOperator(input, Draft.constants(builder, sought), search);
        return Draft.of(builder, lookup, leading.size(), kept).filter(rest);
    }

    private SimilarSearch within(Likeness.Threshold threshold, int column) {
        return new SimilarSearch.Within(
                PluginComparison.of(threshold, column),
                Draft.constants(builder, List.of(threshold.likeness().left())));
    }

    private SimilarSearch ranked(Ranking ranking, int column, Draft rows, List<RexNode> filters) {
        GeneratedCode<PairCondition> filter = filters.isEmpty()
                ? null
                : Expressions.pairCondition(
                        builder,
                        Draft.rowType(rows.source()),
                        Draft.rowType(rows.source()),
                        Draft.substitute(Draft.conjunction(builder, filters), rows.columns()::get));
        List<RexNode> sought = Stream.concat(Stream.of(ranking.likeness().left()), ranking.range().stream())
                .toList();
        return new SimilarSearch.Nearest(
                column,
                PluginComparison.of(ranking.likeness()),
                Draft.constants(builder, sought),
                ranking.nullsFirst(),
                filter);
    }

    private boolean isOuter(RexNode value) {
        return level.isCorrelated(value) && Expressions.isConstant(value);
    }

    private boolean isStored(RexNode value) {
        return !level.isCorrelated(value) && !Expressions.isConstant(value) && Expressions.isDeterministic(value);
    }
}
