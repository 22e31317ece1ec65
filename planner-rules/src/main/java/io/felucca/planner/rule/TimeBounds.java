package io.felucca.planner.rule;

import io.felucca.planner.rel.Domain;
import io.felucca.planner.rel.FlatMap;
import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.Report;
import io.felucca.planner.rel.Sample;
import io.felucca.planner.rel.SharedRows;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamScan;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.SubqueryJoin;
import io.felucca.planner.rel.SubqueryScan;
import io.felucca.planner.rel.WindowSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexNode;

/** For how long a join's condition lets a row meet new rows of the other side. */
public final class TimeBounds {
    /** A row is needed until the clock is {@code millis} past the time in one of its columns. */
    public record Reach(int column, long millis) {}

    /** The condition holds only if {@code later <= earlier + most}. The columns are numbered within their sides. */
    private record Gap(int earlierSide, int earlier, int later, long most) {}

    /** Longer times are not taken as bounds, so that sums of them cannot overflow. */
    static final long LONGEST = 1L << 50;

    private final RelNode join;
    private final List<Gap> gaps = new ArrayList<>();

    /** The bounds of a {@code Join} or a {@link SubqueryJoin}, which hold for its doubtful pairs too. */
    public TimeBounds(BiRel join) {
        this.join = join;
        List<RexNode> conditions = StreamProperties.expressions(join);
        List<RexNode> common = new ArrayList<>(Rexes.conjuncts(conditions.get(0)));
        conditions.forEach(condition -> common.retainAll(Rexes.conjuncts(condition)));
        int leftWidth = Rexes.width(join.getLeft());
        for (TimeSum sum : common.stream()
                .flatMap(each -> TimeSum.atMostZero(each).stream())
                .toList()) {
            int earlier = sum.column(-1);
            int later = sum.column(1);
            if (sum.columnCount() == 2
                    && Math.min(earlier, later) >= 0
                    && (earlier < leftWidth) != (later < leftWidth)) {
                gaps.add(
                        earlier < leftWidth
                                ? new Gap(0, earlier, later - leftWidth, -sum.constant())
                                : new Gap(1, earlier - leftWidth, later, -sum.constant()));
            }
        }
    }

    /** Whether the rows of each side that no window takes away can be forgotten in time. */
    public boolean coverEndlessSides() {
        return IntStream.of(0, 1)
                .allMatch(side -> !JoinProperties.isEndless(join.getInput(side))
                        || reach(side).isPresent());
    }

    /** When a row of input 0 or 1 has met all its partners, and will not itself be taken back. */
    public Optional<Reach> reach(int side) {
        RelNode input = join.getInput(side);
        if (join instanceof SubqueryJoin subquery && !subquery.domain().isEmpty()) {
            return side == 0 ? reachByDomain(subquery) : Optional.empty();
        }
        List<Reach> reaches = new ArrayList<>();
        for (Gap gap : gaps) {
            if (gap.earlierSide() != side) {
                continue;
            }
            Optional<Long> millis = lastPartner(gap);
            if (!StreamProperties.isInsertOnly(input)) {
                millis = later(millis, delay(input, gap.earlier()));
            }
            millis.ifPresent(found -> reaches.add(new Reach(gap.earlier(), found)));
        }
        // A bound on a row's own time is one that the clock is sure to pass.
        return reaches.stream()
                .min(Comparator.comparing(
                                (Reach reach) -> delay(input, reach.column()).isEmpty())
                        .thenComparing(Reach::millis));
    }

    private static Optional<Reach> reachByDomain(SubqueryJoin join) {
        return IntStream.range(0, join.domain().size())
                .mapToObj(value -> new SubqueryReach(value)
                        .lastChange(join.getRight())
                        .map(millis -> new Reach(join.domain().get(value), millis)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** How long after the time in one of some columns of a side its last partner can come. */
    Optional<Long> lastPartner(int side, IntPredicate columns) {
        return gaps.stream()
                .filter(gap -> gap.earlierSide() == side && columns.test(gap.earlier()))
                .flatMap(gap -> lastPartner(gap).stream())
                .min(Comparator.naturalOrder());
    }

    private Optional<Long> lastPartner(Gap gap) {
        return delay(join.getInput(1 - gap.earlierSide()), gap.later()).map(delay -> gap.most() + delay);
    }

    static Optional<Long> later(Optional<Long> a, Optional<Long> b) {
        return a.flatMap(first -> b.map(second -> Math.max(first, second)));
    }

    /**
     * How long after the time in a column a row can enter a tree, if that has a limit. Where no window takes rows away,
     * none leaves after that either.
     */
    static Optional<Long> delay(RelNode tree, int column) {
        RelNode rel = tree.stripped();
        if (rel instanceof StreamScan scan) {
            boolean isTime = column == scan.stream().timeColumn() || column == Rexes.width(scan) - 1;
            if (!isTime && scan instanceof SubqueryScan reports) {
                return reports.delayOfBound(column).filter(delay -> delay < LONGEST);
            }
            return isTime ? Optional.of(0L) : Optional.empty();
        } else if (rel instanceof Domain domain) {
            return Optional.ofNullable(domain.delays().get(column));
        } else if (rel instanceof Project project) {
            return TimeSum.of(project.getProjects().get(column))
                    .filter(sum -> sum.columnCount() == 1 && sum.column(1) >= 0)
                    .flatMap(sum -> delay(project.getInput(), sum.column(1)).map(delay -> delay - sum.constant()));
        } else if (rel instanceof StreamWindow window) {
            return delay(window.spec())
                    .flatMap(wait -> delay(window.getInput(), column).map(delay -> delay + wait));
        } else if (rel instanceof Union union && union.all) {
            return union.getInputs().stream()
                    .map(input -> delay(input, column))
                    .reduce(TimeBounds::later)
                    .orElseThrow();
        } else if (rel instanceof Filter
                || rel instanceof FlatMap
                || rel instanceof Sample
                || rel instanceof SharedRows
                || JoinProperties.isLookup(rel)
                || (rel instanceof Report report && report.kind() == Report.Kind.ENTERING)) {
            return column < Rexes.width(rel.getInput(0)) ? delay(rel.getInput(0), column) : Optional.empty();
        }
        return rel instanceof Join || rel instanceof SubqueryJoin
                ? new TimeBounds((BiRel) rel).delay(column)
                : Optional.empty();
    }

    /** How long a window can keep a row waiting before it lets it in. */
    private static Optional<Long> delay(WindowSpec window) {
        if (window instanceof WindowSpec.Periodic periodic) {
            return Optional.of(periodic.range()).filter(range -> periodic.zone() == null && range < LONGEST);
        }
        boolean atOnce = window instanceof WindowSpec.Range
                || window instanceof WindowSpec.Now
                || window instanceof WindowSpec.Rows
                || window instanceof WindowSpec.PartitionedRows
                || window instanceof WindowSpec.Unbounded;
        return atOnce ? Optional.of(0L) : Optional.empty();
    }

    /** The same for this join's output. What it says of a row changes for the last time with that row's last partner. */
    private Optional<Long> delay(int column) {
        int leftWidth = Rexes.width(join.getInput(0));
        int side = column < leftWidth ? 0 : 1;
        int own = column - side * leftWidth;
        if (join instanceof SubqueryJoin subquery && !subquery.domain().isEmpty()) {
            return reach(0).filter(reach -> reach.column() == column && JoinProperties.isEndless(subquery.getLeft()))
                    .map(Reach::millis);
        }
        boolean needsMatch = join instanceof Join plain
                ? plain.getJoinType() == JoinRelType.INNER
                : ((SubqueryJoin) join).kind() == SubqueryJoin.Kind.SEMI;
        boolean padded = join instanceof Join plain
                ? side == 0
                        ? plain.getJoinType().generatesNullsOnLeft()
                        : plain.getJoinType().generatesNullsOnRight()
                : side == 1;
        if (padded || !(needsMatch || join.getInputs().stream().allMatch(JoinProperties::isEndless))) {
            return Optional.empty();
        }
        return later(lastPartner(side, each -> each == own), delay(join.getInput(side), own));
    }
}
