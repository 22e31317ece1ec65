package io.felucca.acceptance.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Makes one random query. */
final class Generator {
    static final int MOST_WINDOWS = 4;

    private static final String CONSTANTS =
            "(SELECT * FROM (VALUES (1, 2, CAST(0.5 AS DOUBLE PRECISION), 's1', 1.25), (2, 5, CAST(2 AS DOUBLE PRECISION), 's0', 0.75)) AS two(k, v, d, s, m))";

    private final Random random;
    private final Terms terms;
    private final Relations relations;
    private final boolean postgres;
    private final List<Sliding> inputs = new ArrayList<>();
    private final boolean stored;
    private Periodic periodic;
    private boolean periodicIsRead;

    private Generator(Random random, boolean postgres) {
        this.random = random;
        this.terms = new Terms(random);
        this.postgres = postgres;
        this.stored = random.nextInt(5) < 2;
        this.relations = new Relations(random, this::leaf, postgres, stored);
    }

    /** With {@code postgres}, the query may use SQL that H2 lacks. */
    static Query query(Random random, boolean postgres) {
        Generator generator = new Generator(random, postgres);
        return switch (random.nextInt(16)) {
            case 0 -> generator.lookup();
            case 1 -> generator.unwindowed();
            case 2 -> generator.boundedByTime();
            case 3 -> generator.threeWayJoin();
            case 4, 5, 6, 7 -> generator.reports();
            default -> generator.anyQuery();
        };
    }

    private String leaf() {
        if (periodic != null && !periodicIsRead) {
            periodicIsRead = true;
            return "{0}";
        } else if (periodic != null || inputs.size() == MOST_WINDOWS) {
            return stored || periodic != null ? "t" : CONSTANTS;
        } else if (!inputs.isEmpty() && random.nextInt(stored ? 2 : 12) == 0) {
            return stored ? "t" : CONSTANTS;
        }
        // A window that is read twice, or by two queries, is one that Felucca may share.
        return add(
                !inputs.isEmpty() && random.nextInt(8) == 0 ? inputs.get(0) : Sliding.random(random, stream(), stored));
    }

    private String stream() {
        return inputs.isEmpty() || random.nextInt(4) == 0 ? "a" : "b";
    }

    private String add(Sliding input) {
        inputs.add(input);
        return "{" + (inputs.size() - 1) + "}";
    }

    private Query reports() {
        periodic = Periodic.random(random);
        return anyQuery();
    }

    private Query anyQuery() {
        int operators = random.nextInt(3);
        if (random.nextInt(6) == 0) {
            return new Query(null, relations.select(operators / 2), inputs, periodic);
        }
        String from = relations.item(operators) + " x";
        boolean joins = operators < 2 && random.nextInt(3) == 0;
        from += joins ? relations.join("x", "y", true) : "";
        String where = switch (random.nextInt(6)) {
            case 0, 1 -> " WHERE " + terms.filter("x");
            case 2 -> " WHERE " + relations.test("x", true);
            default -> "";
        };
        return select(" FROM " + from + where, joins ? "y" : "x");
    }

    private Query lookup() {
        periodic = Periodic.LOOKUP;
        return new Query(null, relations.rowByRow("x", " FROM " + leaf() + " x", false), inputs, periodic);
    }

    private Query unwindowed() {
        String from = " FROM " + add(Sliding.none("a")) + " x" + terms.pick("", " WHERE " + terms.filter("x"));
        return switch (random.nextInt(4)) {
            case 0, 1 ->
                new Query("x.k, x.ts, " + terms.overTime("x") + ", " + terms.overTime("x"), from, inputs, null);
            case 2 ->
                select(
                        " FROM (SELECT " + Terms.columns("x") + from + terms.pick(" UNION ALL", " UNION", " EXCEPT")
                                + " SELECT " + Terms.columns("y") + " FROM " + add(Sliding.none("b")) + " y) x",
                        "x");
            default -> select(from, "x");
        };
    }

    private Query boundedByTime() {
        String from = " FROM " + add(Sliding.none("a")) + " x";
        String other = add(Sliding.none(stream())) + " y";
        String condition = "x.k = y.k AND "
                + terms.pick(
                        "y.ts BETWEEN x.ts AND x.ts + 6",
                        "x.ts = y.ts",
                        "x.ts - y.ts BETWEEN -3 AND 8",
                        "y.ts > x.ts - 9 AND x.ts - 2 >= y.ts")
                + terms.pick("", " AND " + terms.condition("x", "y"));
        return random.nextInt(4) == 0
                ? select(
                        from + " WHERE " + terms.pick("", "NOT ") + "EXISTS (SELECT 1 FROM " + other + " WHERE "
                                + condition + ")",
                        "x")
                : select(
                        from
                                + terms.pick(
                                        " JOIN ",
                                        " JOIN ",
                                        " LEFT JOIN ",
                                        " RIGHT JOIN ",
                                        postgres ? " FULL JOIN " : " JOIN ")
                                + other + " ON " + condition,
                        "y");
    }

    private Query threeWayJoin() {
        String from = " FROM " + leaf() + " x, " + leaf() + " y, " + leaf() + " z WHERE " + terms.condition("x", "z")
                + " AND " + terms.condition(terms.pick("x", "z"), "y");
        return select(from, terms.pick("y", "z"));
    }

    /** Puts a select list, and perhaps grouping and a top-k, on a FROM that has the aliases x and {@code other}. */
    private Query select(String from, String other) {
        List<String> list = new ArrayList<>();
        String tail = "";
        boolean groups = random.nextBoolean();
        if (groups) {
            List<String> keys = terms.someColumns(terms.pick("x", other), random.nextInt(3));
            list.addAll(random.nextInt(5) == 0 ? List.of() : keys);
            IntStream.rangeClosed(0, random.nextInt(4)).forEach(i -> list.add(terms.aggregate(terms.pick("x", other))));
            String grouping = postgres ? terms.pick("%s", "%s", "%s", "ROLLUP (%s)", "CUBE (%s)") : "%s";
            tail = (keys.isEmpty() ? "" : " GROUP BY " + grouping.formatted(String.join(", ", keys)))
                    + terms.pick("", "", "", " HAVING COUNT(*) > 1");
        } else {
            IntStream.rangeClosed(0, random.nextInt(4))
                    .forEach(i -> list.add(terms.value(random.nextInt(5), terms.pick("x", other))));
            if (random.nextInt(5) == 0) {
                tail = " ORDER BY "
                        + terms.order(IntStream.rangeClosed(1, list.size())
                                .mapToObj(String::valueOf)
                                .toList()) + relations.limit();
            }
        }
        String distinct = !groups && random.nextInt(6) == 0 ? "DISTINCT " : "";
        return new Query(distinct + String.join(", ", list), from + tail, inputs, periodic);
    }
}
