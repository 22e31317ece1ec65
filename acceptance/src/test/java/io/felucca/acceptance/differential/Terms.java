package io.felucca.acceptance.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random expressions over the columns of a script. In a template, # stands for one alias and @ for another. */
final class Terms {
    static final List<String> COLUMNS = List.of("k", "v", "d", "s", "m");

    private static final String[] FILTERS = {
        "#.v > 2",
        "#.k = 1",
        "#.d < 4.5 OR #.s = 's1'",
        "#.k IS NOT NULL AND #.v <> 3",
        "#.m >= 1.25",
        "#.v + #.k IN (2, 3, 5, 8)",
        "#.s IN ('s0', 's2') AND #.d BETWEEN -1 AND 6 AND #.v < 7",
        "#.k IS NULL OR #.v > 0",
        "NOT (#.v > #.k)"
    };
    private static final String[] CONDITIONS = {
        "#.k = @.k",
        "#.k = @.k",
        "#.k = @.k",
        "#.s = @.s AND #.k = @.k",
        "#.k + 1 = @.v",
        "#.k = @.k AND #.v < @.v",
        "#.v > @.v + 4",
        "#.m = @.m",
        "#.d = @.v",
        "#.k = @.k AND @.v > 1",
        "#.s = @.s AND #.v > 1",
        "#.k IS NOT DISTINCT FROM @.k",
        "@.v BETWEEN #.v - 1 AND #.v + 1",
        "(#.k = @.k OR #.v = @.v)"
    };
    /** For each column, expressions of its type. */
    private static final String[][] VALUES = {
        {"#.k", "#.k", "#.k", "COALESCE(#.k, 0)"},
        {"#.v", "#.v", "#.v * 2 - #.k", "ABS(#.v)"},
        {"#.d", "#.d", "CASE WHEN #.v > 3 THEN #.d END"},
        {"#.s", "#.s", "COALESCE(#.s, 'none')"},
        {"#.m", "#.m", "-#.m"}
    };
    /** For each column, aggregates of its type whose values are exact. */
    private static final String[][] EXACT_AGGREGATES = {
        {"MIN(#.k)", "CAST(COUNT(DISTINCT #.s) AS INT)", "CAST(COUNT(*) AS INT)"},
        {"MAX(#.v)", "MIN(#.v)", "CAST(SUM(#.v) AS INT)", "CAST(COUNT(#.v) AS INT)", "CAST(SUM(DISTINCT #.v) AS INT)"},
        {"MAX(#.d)", "CAST(SUM(#.d) AS DOUBLE PRECISION)"},
        {"MIN(#.s)", "MAX(#.s)"},
        {"MAX(#.m)", "CAST(SUM(#.m) AS DECIMAL(12, 2))"}
    };

    private static final String[] AGGREGATES = {
        "COUNT(*)",
        "COUNT(#.v)",
        "SUM(#.v)",
        "SUM(#.d)",
        "SUM(#.m)",
        "AVG(#.d)",
        "AVG(#.v)",
        "MIN(#.v)",
        "MAX(#.v)",
        "MIN(#.d)",
        "MAX(#.d)",
        "MIN(#.s)",
        "MAX(#.m)",
        "SUM(#.v * #.k)",
        "COUNT(*) FILTER (WHERE #.v > 2)",
        "MAX(#.d) FILTER (WHERE #.s = 's0')",
        "SUM(#.v) + COUNT(*)",
        "COUNT(DISTINCT #.v)",
        "AVG(DISTINCT #.d)",
        "SUM(DISTINCT #.m) FILTER (WHERE #.k > 0)",
        "VAR_POP(#.d)",
        "VAR_SAMP(#.v)",
        "STDDEV_POP(#.v)",
        "STDDEV_SAMP(#.d)",
        "COVAR_POP(#.d, #.v)",
        "COVAR_SAMP(#.v, #.k)",
        "CORR(#.d, #.v)",
        "REGR_COUNT(#.d, #.v)",
        "REGR_SXX(#.d, #.v)",
        "REGR_SLOPE(#.d, #.v)",
        "BOOL_AND(#.v > 0)",
        "BOOL_OR(#.s = 's1')",
        "BIT_OR(#.k)",
        "BIT_AND(#.v)",
        "PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY #.d)",
        "PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY #.v)",
        "STRING_AGG(#.s, '-' ORDER BY #.s DESC)"
    };

    private final Random random;

    Terms(Random random) {
        this.random = random;
    }

    String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    String filter(String alias) {
        return "(" + pick(FILTERS).replace("#", alias) + ")";
    }

    String condition(String left, String right) {
        return pick(CONDITIONS).replace("#", left).replace("@", right);
    }

    String value(int column, String alias) {
        return pick(VALUES[column]).replace("#", alias);
    }

    String exactAggregate(int column, String alias) {
        return pick(EXACT_AGGREGATES[column]).replace("#", alias);
    }

    String aggregate(String alias) {
        return pick(AGGREGATES).replace("#", alias);
    }

    /** An order on some values. Each says where NULL goes, since the oracles differ on that. */
    String order(List<String> values) {
        List<String> rest = new ArrayList<>(values);
        List<String> keys = new ArrayList<>();
        while (!rest.isEmpty()) {
            keys.add(
                    rest.remove(random.nextInt(rest.size())) + pick("", " DESC") + pick(" NULLS FIRST", " NULLS LAST"));
        }
        return String.join(", ", keys);
    }

    /** An order in which only equal rows tie. */
    String totalOrder(String alias) {
        return order(COLUMNS.stream().map(column -> alias + "." + column).toList());
    }

    /** A window function whose values do not depend on how equal rows are ordered. */
    String over(String alias) {
        String partition = pick("", "PARTITION BY #.k ", "PARTITION BY #.s ");
        String byValue = "ORDER BY " + order(List.of("#.v"));
        String total = "ORDER BY " + totalOrder("#");
        String call = switch (random.nextInt(5)) {
            case 0 -> pick("SUM(#.v)", "COUNT(*)", "MAX(#.v)") + " OVER (" + partition + ")";
            case 1 -> pick("RANK()", "DENSE_RANK()", "SUM(#.k)", "COUNT(#.d)") + " OVER (" + partition + byValue + ")";
            case 2 ->
                pick("LAG(#.v)", "LEAD(#.v)", "LAG(#.v, 2, 0)", "ROW_NUMBER()", "FIRST_VALUE(#.v)", "NTILE(3)")
                        + " OVER (" + partition + total + ")";
            case 3 ->
                pick("SUM(#.v)", "MIN(#.v)", "LAST_VALUE(#.k)") + " OVER (" + partition + total
                        + " ROWS BETWEEN 2 PRECEDING AND " + pick("CURRENT ROW", "1 FOLLOWING", "1 PRECEDING") + ")";
            default -> "COUNT(*) OVER (" + partition + byValue + " RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING)";
        };
        return "CAST(" + call.replace("#", alias) + " AS INT)";
    }

    /** A window function in the order of a stream's time. */
    String overTime(String alias) {
        String window = " OVER (" + pick("", "PARTITION BY #.k ") + "ORDER BY #.ts";
        String call = switch (random.nextInt(3)) {
            case 0 ->
                pick("LAG(#.v)", "LAG(#.s, 2, 'none')", "ROW_NUMBER()", "FIRST_VALUE(#.d)", "LEAD(#.v)") + window
                        + "{arrival})";
            case 1 ->
                pick("SUM(#.v)", "MAX(#.d)", "AVG(#.d)", "COUNT(*)", "MIN(#.s)") + window + "{arrival} ROWS "
                        + pick("2", "UNBOUNDED") + " PRECEDING)";
            default -> pick("SUM(#.v)", "MIN(#.d)", "COUNT(*)") + window + pick(")", " RANGE 4 PRECEDING)");
        };
        return call.replace("#", alias);
    }

    /** Up to {@code most} different columns. */
    List<String> someColumns(String alias, int most) {
        return Stream.generate(() -> alias + "." + pick("k", "k", "s", "s", "v", "m", "d"))
                .limit(most)
                .distinct()
                .toList();
    }

    static String columns(String alias) {
        return COLUMNS.stream().map(column -> alias + "." + column).collect(Collectors.joining(", "));
    }
}
