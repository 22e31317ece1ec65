package io.felucca.acceptance.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A random query. In its text, {@code {x}} and {@code {y}} stand for streams with windows, which have the aliases x and
 * y, and {@code {t}} for the table.
 *
 * @param lookup whether x has no window and looks the table up
 */
record Query(String text, List<Input> inputs, boolean lookup) {
    record Input(String alias, String stream, Window window) {}

    private static final List<String> FILTERS = List.of(
            "x.v > 2",
            "x.d < 4.5 OR x.s = 's1'",
            "x.k IS NOT NULL AND x.v <> 3",
            "x.m >= 1.25",
            "x.v + x.k IN (2, 3, 5, 8)");
    private static final List<String> VALUES = List.of(
            "x.k",
            "x.v",
            "x.d",
            "x.s",
            "x.m",
            "x.v * 2 - x.k",
            "COALESCE(x.s, 'none')",
            "CASE WHEN x.v > 3 THEN x.d END");
    private static final List<String> AGGREGATES = List.of(
            "COUNT(*)",
            "COUNT(x.v)",
            "SUM(x.v)",
            "SUM(x.d)",
            "SUM(x.m)",
            "AVG(x.d)",
            "AVG(x.v)",
            "MIN(x.v)",
            "MAX(x.v)",
            "MIN(x.d)",
            "MAX(x.d)",
            "MIN(x.s)",
            "MAX(x.m)",
            "SUM(x.v * x.k)",
            "COUNT(*) FILTER (WHERE x.v > 2)",
            "MAX(x.d) FILTER (WHERE x.s = 's0')",
            "SUM(x.v) + COUNT(*)");
    private static final List<String> JOINS = List.of("JOIN", "JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN");
    private static final List<String> CONDITIONS = List.of(
            "x.k = y.k",
            "x.k = y.k",
            "x.s = y.s AND x.k = y.k",
            "x.k + 1 = y.v",
            "x.k = y.k AND x.v < y.v",
            "x.v > y.v + 4",
            "x.m = y.m",
            "x.d = y.v",
            "x.k = y.k AND y.v > 1");

    private static final List<String> TIME_BOUNDS = List.of(
            "y.ts BETWEEN x.ts AND x.ts + 6",
            "x.ts = y.ts",
            "x.ts - y.ts BETWEEN -3 AND 8",
            "y.ts > x.ts - 9 AND x.ts - 2 >= y.ts");

    static Query random(Random random) {
        Input x = new Input("x", "a", Window.random(random));
        Input y = new Input("y", random.nextInt(4) == 0 ? "a" : "b", Window.random(random));
        Input bare = new Input("x", "a", Window.NONE);
        String join = " " + pick(random, JOINS) + " ";
        return switch (random.nextInt(12)) {
            case 0 -> select(random, "{x}", "", List.of(bare), false);
            case 1, 2, 3 -> select(random, "{x}", "", List.of(x), false);
            case 4, 5, 6 ->
                select(random, "{x}" + join + "{y} ON " + pick(random, CONDITIONS), "y.v", List.of(x, y), false);
            case 7 -> {
                Input sliding = x.window().isPeriodic() ? new Input("x", "a", Window.range(7)) : x;
                yield select(random, "{x}" + join + "{t} ON x.k = t.k", "t.label", List.of(sliding), false);
            }
            case 8 ->
                select(
                        random,
                        "{x} " + pick(random, List.of("JOIN", "LEFT JOIN")) + " {t} ON x.k = t.k{seen}",
                        "t.label",
                        List.of(bare),
                        true);
            case 9 ->
                new Query(
                        "SELECT n, COUNT(*), MAX(total) FROM (SELECT x.k, COUNT(*) AS n, SUM(x.v) AS total FROM {x} GROUP BY x.k) g GROUP BY n",
                        List.of(x),
                        false);
            case 10 ->
                select(
                        random,
                        "{x} JOIN {y} ON " + pick(random, CONDITIONS) + " AND " + pick(random, TIME_BOUNDS),
                        "y.v",
                        List.of(bare, new Input("y", y.stream(), Window.NONE)),
                        false);
            default ->
                new Query(
                        "SELECT x.v, y.s, t.label FROM {t}, {y}, {x} WHERE x.k = t.k AND x.s = y.s",
                        List.of(new Input("x", "a", Window.rows(4)), new Input("y", y.stream(), Window.range(9))),
                        false);
        };
    }

    private static Query select(Random random, String from, String other, List<Input> inputs, boolean lookup) {
        String where = random.nextBoolean() ? " WHERE " + pick(random, FILTERS) : "";
        List<String> extra = other.isEmpty() ? List.of() : List.of(other);
        List<String> columns = new ArrayList<>();
        String tail = "";
        if (random.nextInt(5) < 2) {
            columns.addAll(some(random, VALUES, 1 + random.nextInt(3)));
            columns.addAll(extra);
        } else {
            List<String> keys = new ArrayList<>(some(random, List.of("x.k", "x.s", "x.m", "x.d"), random.nextInt(3)));
            keys.addAll(random.nextBoolean() ? extra : List.of());
            columns.addAll(random.nextInt(5) == 0 ? List.of() : keys);
            columns.addAll(some(random, AGGREGATES, 1 + random.nextInt(4)));
            tail = (keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys))
                    + (random.nextInt(4) == 0 ? " HAVING COUNT(*) > 1" : "");
        }
        return new Query("SELECT " + String.join(", ", columns) + " FROM " + from + where + tail, inputs, lookup);
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> some(Random random, List<String> choices, int count) {
        return random.ints(count, 0, choices.size())
                .distinct()
                .mapToObj(choices::get)
                .toList();
    }

    List<String> streams() {
        return inputs.stream().map(Input::stream).distinct().toList();
    }

    boolean isPeriodic() {
        return inputs.stream().allMatch(input -> input.window().isPeriodic());
    }

    /** The query for Felucca, as {@code SELECT}, {@code SELECT STREAM}, or with its list in ISTREAM or its kin. */
    String forFelucca(String form) {
        String sql = text.replace("{t}", "t").replace("{seen}", "");
        for (Input input : inputs) {
            sql = sql.replace(
                    "{" + input.alias() + "}",
                    input.stream() + " " + input.window().sql() + " " + input.alias());
        }
        return switch (form) {
            case "" -> sql;
            case "STREAM" -> sql.replaceFirst("SELECT", "SELECT STREAM");
            default -> sql.replaceFirst("SELECT ", "SELECT " + form + "(").replaceFirst(" FROM ", ") FROM ");
        };
    }
}
