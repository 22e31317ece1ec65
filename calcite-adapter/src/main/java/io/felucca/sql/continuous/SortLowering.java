package io.felucca.sql.continuous;

import io.felucca.runtime.report.Limit;
import io.felucca.runtime.report.SortReports;
import io.felucca.sql.types.Collations;
import io.felucca.value.SortKey;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The ORDER BY of reports. The rules make any other sort a top-k, or drop it. */
final class SortLowering implements Lowering<Sort> {
    @Override
    public Class<Sort> type() {
        return Sort.class;
    }

    @Override
    public int compile(Sort sort, Compilation compilation) {
        SortReports.Spec spec = new SortReports.Spec(
                Compilation.types(sort),
                keys(sort.getCollation()),
                count(sort.offset, Limit.of(0)),
                count(sort.fetch, Limit.NONE));
        return compilation.add(spec, compilation.compile(sort.getInput()));
    }

    static List<SortKey> keys(RelCollation order) {
        return order.getFieldCollations().stream()
                .map(key -> Collations.key(key.getFieldIndex(), key.direction, key.nullDirection))
                .toList();
    }

    /** The number after LIMIT or OFFSET, if there is one. */
    static Limit count(@Nullable RexNode given, Limit otherwise) {
        if (given instanceof RexDynamicParam parameter) {
            return new Limit(0, parameter.getIndex(), false);
        } else if (given instanceof RexLiteral literal) {
            BigDecimal rows = Objects.requireNonNull(literal.getValueAs(BigDecimal.class));
            return Limit.of(rows.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue());
        }
        return otherwise;
    }

    @Override
    public Line explain(Sort sort, List<String> in) {
        return new Line(
                "Sort each report by " + text(sort.getCollation(), in) + rangeText(sort.offset, sort.fetch), in);
    }

    static String text(RelCollation order, List<String> in) {
        return order.getFieldCollations().stream()
                .map(key -> in.get(key.getFieldIndex()) + (key.getDirection().isDescending() ? " DESC" : ""))
                .collect(Collectors.joining(", "));
    }

    static String rangeText(@Nullable RexNode offset, @Nullable RexNode fetch) {
        return (offset == null ? "" : ", skipping " + Explanation.rows(count(offset, Limit.NONE)))
                + (fetch == null ? "" : ", keeping " + Explanation.rows(count(fetch, Limit.NONE)));
    }
}
