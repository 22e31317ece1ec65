package io.felucca.acceptance.patterns;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.acceptance.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

/**
 * Random patterns give what {@link Backtracker} gives: on a history; on a window at every instant; and on a stream, where
 * each match must come at the very time when it became certain. {@code -Dpatterns=N} runs N of them.
 */
class PatternsTest {
    private static final int CASES = Integer.getInteger("patterns", 150);

    private record Window(String sql, BiFunction<List<Match.Row>, Long, List<Match.Row>> contents) {}

    private static final List<Window> WINDOWS = List.of(
            new Window("[ROWS 5]", (rows, now) -> rows.subList(Math.max(0, rows.size() - 5), rows.size())),
            new Window(
                    "[RANGE 6 MILLISECONDS]",
                    (rows, now) ->
                            rows.stream().filter(row -> row.ts() > now - 6).toList()),
            new Window("[ROWS UNBOUNDED]", (rows, now) -> rows));

    private interface Check {
        /** Returns whether there was a match. */
        boolean run(Connection connection, int seed) throws SQLException;
    }

    @Test
    void matchesComeAndGoAtTheRightTimes() throws SQLException {
        runAll(PatternsTest::checkEveryInstant);
    }

    /** Compiling a pattern costs more than running it, and some ways for attempts to overlap are rare. */
    @Test
    void eachPatternIsRightOnManyPartitions() throws SQLException {
        runAll(PatternsTest::checkManyPartitions);
    }

    private static void runAll(Check check) throws SQLException {
        int matched = 0;
        try (Connection connection = DriverManager.getConnection("jdbc:felucca:mem:patterns")) {
            for (int seed = 0; seed < CASES; seed++) {
                Sql.run(connection, "CREATE STREAM s (id INT, k INT, v INT, ts BIGINT, WATERMARK FOR ts)");
                try {
                    matched += check.run(connection, seed) ? 1 : 0;
                } catch (Backtracker.TooSlow e) {
                    // The case counts as one with no match.
                }
                Sql.run(connection, "DROP STREAM s CASCADE");
            }
            Sql.run(connection, "SHUTDOWN");
        }
        assertThat(matched).as("cases that had a match").isGreaterThan(CASES / 2);
    }

    private static boolean checkManyPartitions(Connection connection, int seed) throws SQLException {
        Random random = new Random(~seed * 0x9E3779B97F4A7C15L);
        Clause clause = Clause.random(random, true);
        List<Match.Row> rows = new ArrayList<>();
        for (int k = 0; k < 100; k++) {
            for (Match.Row row : rows(random)) {
                rows.add(new Match.Row(row.id(), k, row.v(), row.ts()));
            }
        }
        rows.sort(Comparator.comparingLong(Match.Row::ts));
        List<String> expected = new Backtracker(clause, Backtracker.ENDED)
                .certainRows(rows).stream().sorted().toList();
        try (Statement one = connection.createStatement();
                Statement other = connection.createStatement()) {
            List<ResultSet> results = List.of(
                    one.executeQuery(clause.query("s") + " OPTIONS (on_error = 'skip')"),
                    other.executeQuery(clause.query("s [RANGE 1 DAY SLIDE 1 DAY]") + " OPTIONS (on_error = 'skip')"));
            insert(connection, rows, random);
            Sql.run(connection, "CLOSE STREAM s");
            for (ResultSet result : results) {
                List<String> found = new ArrayList<>();
                changes(result).values().forEach(changes -> fold(changes, found));
                assertThat(found.stream().sorted().toList())
                        .as("seed %d: %s", seed, clause.query("s"))
                        .isEqualTo(expected);
            }
        }
        return !expected.isEmpty();
    }

    private static boolean checkEveryInstant(Connection connection, int seed) throws SQLException {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        Clause clause = Clause.random(random, random.nextInt(3) == 0);
        List<Match.Row> rows = rows(random);
        Window window = Clause.pick(random, WINDOWS);
        long end = rows.get(rows.size() - 1).ts() + random.nextInt(6);
        String about = "seed " + seed + ": " + clause.query("s") + " on " + rows + " until " + end;
        Backtracker whole = new Backtracker(clause, Backtracker.ENDED);
        List<String> all = whole.certainRows(rows);
        try (Statement one = connection.createStatement();
                Statement other = connection.createStatement()) {
            ResultSet live = one.executeQuery(clause.query("s") + " OPTIONS (on_error = 'skip')");
            ResultSet windowed = other.executeQuery(clause.query("s " + window.sql()) + " OPTIONS (on_error = 'skip')");
            insert(connection, rows, random);
            Sql.run(connection, "ADVANCE STREAM s TO " + end, "CLOSE STREAM s");
            Map<Long, List<String>> reported = changes(live);
            Map<Long, List<String>> changed = changes(windowed);
            List<String> soFar = new ArrayList<>();
            List<String> answer = new ArrayList<>();
            for (long now = 0; now <= end; now++) {
                List<Match.Row> released = upTo(rows, now);
                fold(reported.remove(now), soFar);
                assertThat(soFar)
                        .as("at %d of %s", now, about)
                        .containsExactlyInAnyOrderElementsOf(
                                now == end ? all : new Backtracker(clause, now).certainRows(released));
                fold(changed.remove(now), answer);
                assertThat(answer)
                        .as("%s at %d of %s", window.sql(), now, about)
                        .containsExactlyInAnyOrderElementsOf(new Backtracker(clause, Backtracker.ENDED)
                                .certainRows(window.contents().apply(released, now)));
            }
            assertThat(reported).as(about).isEmpty();
            assertThat(changed).as(about).isEmpty();
        }
        if (whole.failed) {
            Sql.assertFails("22", "AFTER MATCH SKIP", () -> Sql.rows(connection, clause.query("s [HISTORY]")));
        } else {
            assertThat(Sql.rows(connection, clause.query("s [HISTORY]")))
                    .as(about)
                    .containsExactlyInAnyOrderElementsOf(all);
        }
        return !all.isEmpty();
    }

    /** Values come in runs, and times have ties and gaps. */
    private static List<Match.Row> rows(Random random) {
        List<Match.Row> rows = new ArrayList<>();
        long time = 0;
        int value = 0;
        for (int id = 0, count = 4 + random.nextInt(12); id < count; id++) {
            time += random.nextInt(12) == 0 ? 5 : random.nextInt(3);
            value = random.nextBoolean() ? value : random.nextInt(3);
            rows.add(new Match.Row(id, random.nextInt(2), random.nextInt(15) == 0 ? null : value, time));
        }
        return rows;
    }

    private static List<Match.Row> upTo(List<Match.Row> rows, long time) {
        return rows.stream().filter(row -> row.ts() <= time).toList();
    }

    private static void insert(Connection connection, List<Match.Row> rows, Random random) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO s VALUES (?, ?, ?, ?)")) {
            for (Match.Row row : rows) {
                insert.setInt(1, row.id());
                insert.setInt(2, row.k());
                insert.setObject(3, row.v());
                insert.setLong(4, row.ts());
                insert.addBatch();
                if (random.nextInt(rows.size()) < 4) {
                    insert.executeBatch();
                }
            }
            insert.executeBatch();
        }
    }

    /** By time, each change as its op and then its row. */
    private static Map<Long, List<String>> changes(ResultSet result) throws SQLException {
        Map<Long, List<String>> changes = new HashMap<>();
        while (result.next()) {
            StringJoiner row = new StringJoiner(" ", result.getString("_op"), "");
            for (int i = 1; i <= result.getMetaData().getColumnCount() - 2; i++) {
                row.add(result.getString(i));
            }
            changes.computeIfAbsent(result.getLong("_time"), time -> new ArrayList<>())
                    .add(row.toString());
        }
        return changes;
    }

    private static void fold(List<String> changes, List<String> answer) {
        for (String change : changes == null ? List.<String>of() : changes) {
            assertThat(change.startsWith("+") ? answer.add(change.substring(1)) : answer.remove(change.substring(1)))
                    .as("%s is for a row of the answer", change)
                    .isTrue();
        }
    }
}
