package io.felucca.planner.rule;

import io.felucca.planner.rel.Over;
import io.felucca.planner.rel.TopK;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A bound on a rank is a top-k of each partition, which need not number the rows that fail it. The condition goes too if
 * it says nothing more.
 *
 * <pre>
 * Filter($2 &lt;= 3)
 *   Over(RANK() OVER (PARTITION BY k ORDER BY v))    =>    TopK(for each k, by v, 3 ranks, numbered)
 * </pre>
 */
final class RankFilterToTopK extends Rewrite<Filter> {
    private static final Set<SqlKind> RANKS = Set.of(SqlKind.ROW_NUMBER, SqlKind.RANK, SqlKind.DENSE_RANK);

    /** The greatest rank that can pass a condition, and whether every rank up to it does. */
    private record Bound(RexNode last, boolean exact) {}

    RankFilterToTopK() {
        super(Filter.class, "RankFilterToTopK");
    }

    @Override
    @Nullable
    RelNode rewrite(Filter filter, RelBuilder builder) {
        if (!(filter.getInput().stripped() instanceof Over over
                && over.calls().size() == 1
                && over.calls().get(0).isA(RANKS))) {
            return null;
        }
        RexOver call = over.calls().get(0);
        List<RexNode> conjuncts = new ArrayList<>(Rexes.conjuncts(filter.getCondition()));
        for (int i = 0; i < conjuncts.size(); i++) {
            Bound bound = bound(conjuncts.get(i), Rexes.width(over) - 1, builder.getRexBuilder());
            if (bound != null) {
                List<Integer> partition = RelOptUtil.InputFinder.bits(call.getWindow().partitionKeys, null)
                        .asList();
                TopK.Spec spec = new TopK.Spec(
                        partition, Over.order(call.getWindow()), call.getKind(), null, bound.last(), true, false);
                if (bound.exact()) {
                    conjuncts.remove(i);
                }
                return Rexes.filter(new TopK(over.getInput(), spec), conjuncts);
            }
        }
        return null;
    }

    private static @Nullable Bound bound(RexNode conjunct, int rank, RexBuilder builder) {
        if (!(conjunct instanceof RexCall comparison && comparison.isA(SqlKind.BINARY_COMPARISON))) {
            return null;
        }
        int side = comparison.getOperands().get(0) instanceof RexInputRef ? 0 : 1;
        SqlKind kind = side == 0 ? comparison.getKind() : comparison.getKind().reverse();
        RexNode limit = comparison.getOperands().get(1 - side);
        if (!(comparison.getOperands().get(side) instanceof RexInputRef column && column.getIndex() == rank)
                || !(kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL || kind == SqlKind.EQUALS)
                || !SqlTypeUtil.isIntType(limit.getType())) {
            return null;
        }
        RexNode plain = limit instanceof RexCall cast
                        && cast.isA(SqlKind.CAST)
                        && cast.getType().getSqlTypeName() == SqlTypeName.BIGINT
                ? cast.getOperands().get(0)
                : limit;
        if (plain instanceof RexDynamicParam && SqlTypeUtil.isIntType(plain.getType())) {
            return new Bound(plain, kind == SqlKind.LESS_THAN_OR_EQUAL);
        } else if (!(plain instanceof RexLiteral literal
                && SqlTypeUtil.isIntType(plain.getType())
                && literal.getValue() instanceof BigDecimal given)) {
            return null;
        } else {
            BigDecimal last = (kind == SqlKind.LESS_THAN ? given.subtract(BigDecimal.ONE) : given).max(BigDecimal.ZERO);
            return new Bound(
                    builder.makeBigintLiteral(last), kind != SqlKind.EQUALS || last.compareTo(BigDecimal.ONE) <= 0);
        }
    }
}
