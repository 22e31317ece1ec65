package io.felucca.acceptance.patterns;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A random MATCH_RECOGNIZE, both as SQL and as Java.
 *
 * @param subset the variables of the subset U
 * @param skipTo the variables that {@code TO FIRST} or {@code TO LAST} names
 * @param within in milliseconds; 0 for none
 */
record Clause(
        Shape shape,
        String subset,
        Map<Character, Condition> conditions,
        List<Measure> measures,
        boolean partitioned,
        boolean allRows,
        boolean numbered,
        String skip,
        String skipTo,
        int within) {
    private static final String ALL = "ABCDEF";

    record Condition(String sql, Predicate<Match> test) {}

    /** Its value is given the rows so far, and then the whole match. */
    record Measure(String sql, BiFunction<Match, Match, Object> value) {}

    static Clause random(Random random, boolean partitioned) {
        Shape shape = Shape.random(random, 2 + random.nextInt(2));
        if (random.nextBoolean()) {
            shape = new Shape.Then(shape, Shape.random(random, random.nextInt(2)));
        }
        boolean overlapping = random.nextInt(3) == 0;
        if (overlapping) {
            // A long run that is preferred, and mostly fails, makes attempts overlap.
            Shape run = new Shape.Repeat(new Shape.Variable('E'), "+", 1, Integer.MAX_VALUE, false);
            shape = new Shape.Or(new Shape.Then(run, new Shape.Variable('F')), shape);
        }
        String sql = shape.sql();
        List<String> variables =
                Stream.of(ALL.split("", ALL.length())).filter(sql::contains).toList();
        String subset = pick(random, variables) + pick(random, variables);
        Map<Character, Condition> conditions = new TreeMap<>();
        for (String variable : variables) {
            if (variable.equals("F")) {
                conditions.put('F', new Condition("v IS NULL", match -> match.last(ALL, 0, 0) == null));
            } else if (!variable.equals("E") && random.nextInt(6) > 0) {
                int kind = random.nextInt(overlapping ? 9 : 14);
                conditions.put(
                        variable.charAt(0),
                        condition(kind, random.nextInt(3), variable, pick(random, variables), subset));
            }
        }
        String target = random.nextInt(4) == 0 ? "U" : pick(random, variables);
        return new Clause(
                shape,
                subset,
                conditions,
                measures(random, pick(random, variables), subset),
                partitioned,
                random.nextInt(4) == 0,
                random.nextInt(3) == 0,
                pick(
                        random,
                        List.of(
                                "PAST LAST ROW",
                                overlapping ? "TO NEXT ROW" : "PAST LAST ROW",
                                "TO NEXT ROW",
                                "TO FIRST " + target,
                                "TO LAST " + target)),
                target.equals("U") ? subset : target,
                random.nextBoolean() ? 0 : 1 + random.nextInt(8));
    }

    private static Condition condition(int kind, int n, String own, String other, String subset) {
        return switch (kind) {
            case 0, 1, 2 -> new Condition("v = " + n, match -> holds(match.last(ALL, 0, 0), n, 0));
            case 3, 4, 5 -> new Condition(own + ".v <> " + n, match -> holds(match.last(own, 0, 0), n, -1, 1));
            case 6 -> new Condition("v >= PREV(v)", match -> holds(match.last(ALL, 0, 0), match.last(ALL, 0, 1), 0, 1));
            case 7 ->
                new Condition(
                        "v <> PREV(" + other + ".v, 2)",
                        match -> holds(match.last(ALL, 0, 0), match.last(other, 0, 2), -1, 1));
            case 8 ->
                new Condition(
                        "v <= " + other + ".v", match -> holds(match.last(ALL, 0, 0), match.last(other, 0, 0), -1, 0));
            case 9 ->
                new Condition("v = FIRST(U.v)", match -> holds(match.last(ALL, 0, 0), match.first(subset, 0, 0), 0));
            case 10 ->
                new Condition(
                        "LAST(" + other + ".v, 1) IS DISTINCT FROM " + n,
                        match -> !holds(match.last(other, 1, 0), n, 0));
            case 11 ->
                new Condition(
                        "COUNT(" + other + ".*) <= " + (n + 1),
                        match -> match.places(other).size() <= n + 1);
            case 12 -> new Condition("SUM(U.v) < " + (n + 3), match -> holds(match.sum(subset), n + 3, -1));
            default ->
                new Condition(
                        "FIRST(v, 1) IS NULL OR SUM(v) > " + n,
                        match -> match.first(ALL, 1, 0) == null || holds(match.sum(ALL), n, 1));
        };
    }

    /** Whether two values compare with one of some signs, neither being NULL. */
    private static boolean holds(Integer a, Integer b, Integer... signs) {
        return a != null && b != null && List.of(signs).contains(Integer.compare(a, b));
    }

    private static List<Measure> measures(Random random, String variable, String subset) {
        List<Measure> optional = List.of(
                new Measure(variable + ".v", (now, all) -> now.last(variable, 0, 0)),
                new Measure("FINAL LAST(U.v, 1)", (now, all) -> all.last(subset, 1, 0)),
                new Measure("RUNNING FIRST(" + variable + ".v + 0, 1)", (now, all) -> now.first(variable, 1, 0)),
                new Measure("PREV(FIRST(" + variable + ".v), 2)", (now, all) -> now.first(variable, 0, 2)),
                new Measure("SUM(U.v)", (now, all) -> now.sum(subset)),
                new Measure(
                        "FINAL COUNT(" + variable + ".*)",
                        (now, all) -> all.places(variable).size()),
                new Measure(
                        "CLASSIFIER()",
                        (now, all) -> now.labels().isEmpty()
                                ? null
                                : now.labels().substring(now.labels().length() - 1)));
        return List.of(
                new Measure(
                        "FIRST(id)",
                        (now, all) -> now.labels().isEmpty()
                                ? null
                                : (Object) now.partition().get(now.start()).id()),
                new Measure(
                        "LISTAGG(CLASSIFIER(), '')", (now, all) -> now.labels().isEmpty() ? null : now.labels()),
                pick(random, optional),
                pick(random, optional));
    }

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** A query on an item of FROM. Its columns are those of {@link #row}. */
    String query(String from) {
        List<String> labels =
                IntStream.range(0, measures.size()).mapToObj(i -> "m" + i).toList();
        String measured = labels.stream()
                .map(label -> measures.get(labels.indexOf(label)).sql() + " AS " + label)
                .collect(Collectors.joining(", "));
        String defined = conditions.entrySet().stream()
                .map(condition ->
                        condition.getKey() + " AS " + condition.getValue().sql())
                .collect(Collectors.joining(", "));
        return "SELECT " + (partitioned ? "k, " : "") + (allRows ? "id, " : "") + (numbered ? "n, " : "")
                + String.join(", ", labels)
                + " FROM " + from + " MATCH_RECOGNIZE (" + (partitioned ? "PARTITION BY k " : "")
                + "ORDER BY ts MEASURES "
                + (numbered ? "MATCH_NUMBER() AS n, " : "") + measured + (allRows ? " ALL ROWS" : " ONE ROW")
                + " PER MATCH AFTER MATCH SKIP " + skip + " PATTERN (" + shape.sql() + ")"
                + (within == 0 ? "" : " WITHIN " + within + " MILLISECONDS")
                + " SUBSET U = (" + subset.charAt(0) + ", " + subset.charAt(1) + ")"
                + (defined.isEmpty() ? "" : " DEFINE " + defined) + ")";
    }

    /** The rows that a match gives, as text. */
    List<String> rows(Match match, int number) {
        int length = match.labels().length();
        return IntStream.rangeClosed(allRows ? Math.min(1, length) : length, length)
                .mapToObj(count -> row(match.firstRows(count), match, number))
                .toList();
    }

    private String row(Match now, Match all, int number) {
        Match.Row current = now.partition().get(Math.max(now.start(), now.end() - 1));
        return (partitioned ? current.k() + " " : "")
                + (allRows ? current.id() + " " : "")
                + (numbered ? number + " " : "")
                + measures.stream()
                        .map(measure -> String.valueOf(measure.value().apply(now, all)))
                        .collect(Collectors.joining(" "));
    }
}
