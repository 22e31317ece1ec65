package io.felucca.sql.continuous;

import io.felucca.runtime.report.Limit;
import io.felucca.runtime.report.SortReports;
import io.felucca.sql.types.Collations;
import io.felucca.value.SortKey;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;

/** The ORDER BY of periodic reports. */
final class SortLowering implements Lowering<Sort> {
    @Override
    public Class<Sort> type() {
        return Sort.class;
    }

    /** The outermost sort is not part of the answer that is checked. */
    @Override
    public void check(Sort sort, Refusals refusals) {
        throw Refusals.unsupported(refusals.landmarks().orderBy(), "ORDER BY or LIMIT in a subquery");
    }

    @Override
    public int compile(Sort sort, Compilation compilation) {
        List<SortKey> keys = sort.getCollation().getFieldCollations().stream()
                .map(key -> Collations.key(key.getFieldIndex(), key.direction, key.nullDirection))
                .toList();
        return compilation.add(
                new SortReports.Spec(Compilation.types(sort), keys, limit(sort)), compilation.compile(sort.getInput()));
    }

    static Limit limit(Sort sort) {
        if (sort.fetch instanceof RexDynamicParam parameter) {
            return new Limit(0, parameter.getIndex());
        } else if (sort.fetch instanceof RexLiteral literal) {
            BigDecimal rows = Objects.requireNonNull(literal.getValueAs(BigDecimal.class));
            return Limit.of(rows.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue());
        }
        return Limit.NONE;
    }

    @Override
    public Line explain(Sort sort, List<String> in) {
        String order = sort.getCollation().getFieldCollations().stream()
                .map(key -> in.get(key.getFieldIndex()) + (key.getDirection().isDescending() ? " DESC" : ""))
                .collect(Collectors.joining(", "));
        String kept = sort.fetch == null ? "" : ", keeping " + Explanation.rows(limit(sort));
        return new Line("Sort each report by " + order + kept, in);
    }
}
