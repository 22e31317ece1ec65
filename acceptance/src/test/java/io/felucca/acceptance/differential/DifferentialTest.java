package io.felucca.acceptance.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.acceptance.differential.Query.Input;
import io.felucca.acceptance.differential.Run.Change;
import io.felucca.acceptance.differential.Run.Result;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Seeded random queries and input. A failure names its seed. */
class DifferentialTest {
    private static final List<String> FORMS = List.of("", "STREAM", "ISTREAM", "DSTREAM", "RSTREAM");

    private interface Property {
        void check(Run run, Random random, Script script, Query query) throws SQLException;
    }

    @Test
    void batchSizeNeverChangesOutput() throws SQLException {
        forSeeds(0, 120, DifferentialTest::sameInAnyBatches);
    }

    @Test
    void theAnswerIsWhatH2GivesOverTheWindows() throws SQLException {
        forSeeds(1_000, 300, DifferentialTest::sameAsH2);
    }

    @Test
    @Tag("slow")
    @Timeout(3600)
    void bothHoldForManyMoreSeeds() throws SQLException {
        forSeeds(10_000, 1_000, DifferentialTest::sameInAnyBatches);
        forSeeds(100_000, 5_000, DifferentialTest::sameAsH2);
    }

    private static void forSeeds(int first, int count, Property property) throws SQLException {
        try (Run run = new Run()) {
            for (int seed = first; seed < first + count; seed++) {
                Random random = new Random(seed * 0x9E3779B97F4A7C15L);
                Script script = new Script(random);
                Query query = Query.random(random);
                try {
                    property.check(run, random, script, query);
                } catch (AssertionError | SQLException e) {
                    throw new AssertionError("seed " + seed + ": " + query.forFelucca("") + "\n" + e.getMessage(), e);
                }
            }
        }
    }

    private static void sameInAnyBatches(Run run, Random random, Script script, Query query) throws SQLException {
        // The count shows every step at which rows leave, and whether a row entered in the same one.
        List<String> queries = Stream.concat(
                        FORMS.stream().map(query::forFelucca),
                        Stream.of("SELECT COUNT(*) FROM a [RANGE 3 MILLISECONDS]"))
                .toList();
        List<Result> oneByOne = run.play(script, queries, () -> 1);
        assertThat(run.play(script, queries, () -> 1000)).isEqualTo(oneByOne);
        assertThat(run.play(script, queries, () -> 1 + random.nextInt(7))).isEqualTo(oneByOne);
    }

    private static void sameAsH2(Run run, Random random, Script script, Query query) throws SQLException {
        String changelog = " OPTIONS (changelog = '" + (random.nextInt(3) == 0 ? "retract" : "upsert") + "')";
        List<Result> results = run.play(
                script,
                List.of(query.forFelucca("STREAM") + changelog, query.forFelucca("RSTREAM")),
                () -> 1 + random.nextInt(20));
        try (Oracle oracle = new Oracle(script, query)) {
            checkChanges(results.get(0), oracle, script.lastClock(query.streams()));
            if (query.isPeriodic()) {
                checkReports(results.get(1), oracle, query, script.lastClock(query.streams()));
            } else if (!query.lookup()) {
                checkAnswersAtRowTimes(results.get(1), oracle, script, query);
            }
        }
    }

    private static void checkChanges(Result result, Oracle oracle, long lastClock) throws SQLException {
        List<List<String>> answer = new ArrayList<>();
        List<Change> changes = result.changes();
        int next = 0;
        for (long clock = 0; clock <= lastClock; clock++) {
            for (; next < changes.size() && changes.get(next).time() <= clock; next++) {
                fold(answer, changes.get(next), result.keys());
            }
            assertSameRows(answer, oracle.answerAt(clock), clock);
        }
    }

    private static void fold(List<List<String>> answer, Change change, List<Integer> keys) {
        if (change.op().equals("-")) {
            assertThat(answer.remove(change.values()))
                    .as("%s retracts a reported row", change)
                    .isTrue();
            return;
        }
        assertThat(change.op().equals("+") || keys != null)
                .as("%s is in a keyed result", change)
                .isTrue();
        if (keys != null) {
            assertThat(answer).as("%s changes its row", change).doesNotContain(change.values());
            boolean replaced = answer.removeIf(row -> keys.stream()
                    .allMatch(key -> row.get(key).equals(change.values().get(key))));
            assertThat(replaced)
                    .as("%s replaces a row", change)
                    .isEqualTo(change.op().equals("u"));
        }
        answer.add(change.values());
    }

    private static void checkReports(Result result, Oracle oracle, Query query, long lastClock) throws SQLException {
        for (long clock = 0; clock <= lastClock + 30; clock++) {
            boolean reports = false;
            for (Input input : query.inputs()) {
                reports |= clock % input.window().slide() == 0 && oracle.holdsRows(input, clock);
            }
            assertSameRows(rowsAt(result, clock), reports ? oracle.answerAt(clock) : List.of(), clock);
        }
    }

    private static void checkAnswersAtRowTimes(Result result, Oracle oracle, Script script, Query query)
            throws SQLException {
        List<Long> rowTimes = query.streams().stream()
                .flatMap(stream -> script.released(stream).stream())
                .map(released -> released.row().ts())
                .distinct()
                .toList();
        assertThat(result.changes()).allMatch(change -> rowTimes.contains(change.time()));
        for (long clock : rowTimes) {
            assertSameRows(rowsAt(result, clock), oracle.answerAt(clock), clock);
        }
    }

    private static List<List<String>> rowsAt(Result result, long time) {
        return result.changes().stream()
                .filter(change -> change.time() == time)
                .map(Change::values)
                .toList();
    }

    private static void assertSameRows(List<List<String>> actual, List<List<String>> expected, long clock) {
        assertThat(sorted(actual.stream())).as("the answer at %d", clock).isEqualTo(sorted(expected.stream()));
    }

    private static List<String> sorted(Stream<List<String>> rows) {
        return rows.map(Object::toString).sorted().toList();
    }
}
