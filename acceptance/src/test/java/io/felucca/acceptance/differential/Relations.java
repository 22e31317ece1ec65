package io.felucca.acceptance.differential;

import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Random FROM items and subqueries. Every item has the columns of a script, so they nest freely. */
final class Relations {
    private final Random random;
    private final Terms terms;
    private final Supplier<String> leaves;
    private final boolean postgres;
    private final boolean stored;
    private int aliases;

    /**
     * Takes a source of streams and tables.
     *
     * @param postgres whether to use SQL that H2 lacks
     * @param stored whether the context may be read
     */
    Relations(Random random, Supplier<String> leaves, boolean postgres, boolean stored) {
        this.random = random;
        this.terms = new Terms(random);
        this.leaves = leaves;
        this.postgres = postgres;
        this.stored = stored;
    }

    String alias() {
        return "x" + aliases++;
    }

    /** An item with so many operators in it. */
    String item(int operators) {
        return operators <= 0 ? leaves.get() : "(" + select(operators - 1) + ")";
    }

    /** A query with one more operator than its first input. */
    String select(int below) {
        String x = alias();
        String from = " FROM " + item(below) + " " + x;
        return switch (random.nextInt(13)) {
            case 0 -> "SELECT " + list(column -> terms.value(column, x)) + from + " WHERE " + terms.filter(x);
            case 1 ->
                "SELECT DISTINCT "
                        + list(column -> column == 0 || column == 3 ? terms.value(column, x) : constant(column)) + from;
            case 2 ->
                "SELECT " + list(column -> column == 0 ? x + ".k" : terms.exactAggregate(column, x)) + from
                        + " GROUP BY " + x + ".k" + terms.pick("", "", " HAVING COUNT(*) > 1");
            case 3 -> "SELECT " + list(column -> terms.exactAggregate(column, x)) + from;
            case 4 -> "SELECT " + Terms.columns(x) + from + " ORDER BY " + terms.totalOrder(x) + limit();
            case 5 -> topOfEachKey(x, from);
            case 6 ->
                "SELECT " + list(column -> column == 1 ? terms.over(x) : x + "." + Terms.COLUMNS.get(column)) + from;
            case 7, 8 -> setOperation(x, from);
            default -> rowByRow(x, from, true);
        };
    }

    /** A query that takes each row of x alone, with a join or a subquery. With {@code outer}, it may also keep the other side's rows. */
    String rowByRow(String x, String from, boolean outer) {
        String y = alias();
        return switch (random.nextInt(6)) {
            case 0, 1, 2 -> {
                String join = join(x, y, outer);
                yield "SELECT " + list(column -> terms.value(column, random.nextBoolean() ? x : y)) + from + join
                        + terms.pick("", "", " WHERE " + terms.filter(y));
            }
            case 3, 4 -> "SELECT " + Terms.columns(x) + from + " WHERE " + test(x, true);
            default -> {
                String value = random.nextBoolean()
                        ? scalar(x)
                        : "CASE " + test(x, false) + " WHEN TRUE THEN 1 WHEN FALSE THEN 0 END";
                yield "SELECT " + list(column -> column == 1 ? value : terms.value(column, x)) + from;
            }
        };
    }

    /** What follows x in a FROM to join y to it. */
    String join(String x, String y, boolean outer) {
        int choice = random.nextInt(postgres ? 12 : 7);
        if (choice >= 8) {
            return lateral(x, y);
        }
        String right = other() + " " + y + " ON ";
        // PostgreSQL needs an equality in a full join.
        return choice == 7 && outer
                ? " FULL JOIN " + right + x + ".k = " + y + ".k" + terms.pick("", " AND " + terms.condition(x, y))
                : (choice < 3 ? " JOIN " : choice < 6 || !outer ? " LEFT JOIN " : " RIGHT JOIN ")
                        + right
                        + terms.condition(x, y);
    }

    private String lateral(String x, String y) {
        String z = alias();
        if (random.nextInt(4) == 0) {
            return " CROSS JOIN LATERAL (SELECT " + list(column -> column == 1 ? z + ".e" : terms.value(column, x))
                    + " FROM UNNEST(ARRAY[" + x + ".k, " + x + ".v, 7]) AS " + z + "(e)) " + y;
        }
        String from = " FROM " + other() + " " + z + " WHERE " + terms.condition(x, z);
        String subquery = switch (random.nextInt(3)) {
            case 0 -> Terms.columns(z) + from + " ORDER BY " + terms.totalOrder(z) + limit();
            case 1 -> list(column -> terms.exactAggregate(column, z)) + from;
            default -> list(column -> terms.value(column, random.nextBoolean() ? x : z)) + from;
        };
        return terms.pick(" JOIN", " LEFT JOIN") + " LATERAL (SELECT " + subquery + ") " + y + " ON TRUE";
    }

    private String topOfEachKey(String x, String from) {
        String ranked = alias();
        String rank = random.nextBoolean()
                ? "ROW_NUMBER() OVER (PARTITION BY " + x + ".k ORDER BY " + terms.totalOrder(x)
                : terms.pick("RANK", "DENSE_RANK") + "() OVER (PARTITION BY " + x + ".s ORDER BY " + x
                        + ".v DESC NULLS LAST";
        String kept = random.nextBoolean()
                ? Terms.columns(ranked)
                : Terms.columns(ranked).replace(ranked + ".v", "CAST(n AS INT) AS v");
        return "SELECT " + kept + " FROM (SELECT " + Terms.columns(x) + ", " + rank + ") AS n" + from + ") " + ranked
                + " WHERE n " + terms.pick("<= 2", "= 1", "< 4", "= 2");
    }

    private String setOperation(String x, String from) {
        String y = alias();
        String operation = postgres
                ? terms.pick("UNION", "UNION ALL", "INTERSECT ALL", "EXCEPT ALL", "EXCEPT ALL")
                : terms.pick("UNION", "UNION ALL", "INTERSECT", "EXCEPT");
        int second = 1 + random.nextInt(4);
        return "SELECT " + list(column -> column == 0 || column == second ? terms.value(column, x) : constant(column))
                + from + " " + operation + " SELECT "
                + list(column -> column == 0 || column == second ? terms.value(column, y) : constant(column)) + " FROM "
                + other() + " " + y;
    }

    /** A condition on x with a subquery or the context. */
    String test(String x, boolean mayNest) {
        if (stored && random.nextInt(8) == 0) {
            return "(" + x + ".v > {context})";
        }
        int choice = random.nextInt(7);
        if (choice == 0) {
            return "(" + x + ".v " + terms.pick(">", "=", "<=") + " " + scalar(x) + ")";
        }
        String y = alias();
        String from = " FROM " + other() + " " + y;
        String where = choice < 3 ? " WHERE " + terms.condition(x, y) : where(x, y);
        if (mayNest && !where.isEmpty() && random.nextInt(6) == 0) {
            where += " AND " + test(terms.pick(x, y), false);
        }
        String test = switch (choice) {
            case 1, 2 -> terms.pick("", "NOT ") + "EXISTS (SELECT 1" + from + where + ")";
            case 3, 4 ->
                x + ".k " + terms.pick("IN", "NOT IN") + " (SELECT " + y + terms.pick(".k", ".v") + from + where + ")";
            // H2 loses rows when it pushes = ALL of an empty subquery into a derived table.
            case 5 ->
                x + ".v " + terms.pick("> ALL", "<= ANY", postgres ? "= ALL" : "= ANY", "<> ANY", ">= ALL")
                        + " (SELECT " + y + ".v" + from + where + ")";
            default ->
                postgres
                        ? "(" + x + ".k, " + x + ".s) " + terms.pick("IN", "NOT IN") + " (SELECT " + y + ".k, " + y
                                + ".s" + from + where + ")"
                        : x + ".s IN (SELECT " + y + ".s" + from + where + " GROUP BY " + y + ".s HAVING COUNT(*) > 1)";
        };
        return "(" + test + terms.pick("", "", "", " OR " + terms.filter(x)) + ")";
    }

    private String scalar(String x) {
        String y = alias();
        String from = " FROM " + other() + " " + y + where(x, y);
        return random.nextInt(5) == 0
                ? "(SELECT " + y + ".v" + from + " ORDER BY " + y + ".v DESC NULLS LAST LIMIT 1)"
                : "(SELECT " + terms.exactAggregate(1, y) + from + ")";
    }

    private String where(String x, String y) {
        return terms.pick(
                "", " WHERE " + terms.filter(y), " WHERE " + terms.condition(x, y), " WHERE " + terms.condition(x, y));
    }

    private String other() {
        return item(random.nextInt(6) == 0 ? 1 : 0);
    }

    String limit() {
        return " LIMIT " + (1 + random.nextInt(4)) + terms.pick("", "", " OFFSET 1");
    }

    private static String constant(int column) {
        return new String[] {"1", "2", "CAST(1.5 AS DOUBLE PRECISION)", "CAST('s1' AS VARCHAR(10))", "1.25"}[column];
    }

    private static String list(IntFunction<String> value) {
        return IntStream.range(0, Terms.COLUMNS.size())
                .mapToObj(column -> value.apply(column) + " AS " + Terms.COLUMNS.get(column))
                .collect(Collectors.joining(", "));
    }
}
