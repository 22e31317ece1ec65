package io.felucca.sql.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random predicates with NOW() give, at every moment, the rows for which a plain evaluation says TRUE. */
class ClockModelTest {
    private static final long HOUR = 3_600_000;

    private record Row(int key, long time, long mark) {}

    /** A predicate in SQL, and in Java over a row and the clock. */
    private record Condition(String sql, BiPredicate<Row, Long> holds) {}

    @Test
    void rowsEnterAndLeaveOnTime() {
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            Condition condition = condition(random, 2);
            boolean keyed = random.nextBoolean();
            int hold = random.nextBoolean() ? 0 : 1 + random.nextInt(5);
            String sql = "SELECT sym, ts FROM trades WINDOW (" + condition.sql() + ")" + (keyed ? " KEY (sym)" : "")
                    + (hold > 0 ? " FOR " + hold + " MILLISECONDS" : "");
            List<Row> rows = new ArrayList<>();
            for (long time = 0; time < 80; time += 1 + random.nextInt(5)) {
                rows.add(new Row(random.nextInt(3), time, time - 5 + random.nextInt(20)));
            }
            NavigableMap<Long, Set<String>> answers = answers(sql, rows, 120);
            Map<Long, Row> newest = new HashMap<>();
            Map<Long, Long> since = new HashMap<>();
            for (long now = 0; now <= 120; now++) {
                for (Row row : rows) {
                    if (row.time() == now) {
                        newest.put(keyed ? row.key() : row.time(), row);
                    }
                }
                Set<String> expected = new TreeSet<>();
                for (Map.Entry<Long, Row> held : newest.entrySet()) {
                    since.putIfAbsent(held.getKey(), now);
                    if (!condition.holds().test(held.getValue(), now)) {
                        since.remove(held.getKey());
                    } else if (now - since.get(held.getKey()) >= hold) {
                        expected.add(text(held.getValue()));
                    }
                }
                assertThat(answers.floorEntry(now).getValue())
                        .as("%s at %d", sql, now)
                        .isEqualTo(expected);
            }
        }
    }

    /** A shift by months is not monotonic: the last days of March all go back to the last of February. */
    @ParameterizedTest
    @ValueSource(strings = {"<", "=", ">="})
    void aShiftByMonthsIsFollowedThroughTheEndsOfMonths(String operator) {
        List<Row> rows = LongStream.range(0, 120)
                .mapToObj(i -> new Row(0, i, (24 * 26 + 7 * i) * HOUR))
                .toList();
        String sql =
                "SELECT sym, ts FROM trades WHERE NOW() - INTERVAL '1' MONTH " + operator + " CAST(price AS BIGINT)";
        NavigableMap<Long, Set<String>> answers = answers(sql, rows, 24 * 100 * HOUR);
        for (long now = HOUR; now <= 24 * 100 * HOUR; now += HOUR) {
            long shifted = Instant.ofEpochMilli(now)
                    .atOffset(ZoneOffset.UTC)
                    .minusMonths(1)
                    .toInstant()
                    .toEpochMilli();
            Set<String> expected = rows.stream()
                    .filter(row -> compare(shifted, operator, row.mark()))
                    .map(ClockModelTest::text)
                    .collect(Collectors.toSet());
            assertThat(answers.floorEntry(now).getValue())
                    .as("at hour %d", now / HOUR)
                    .isEqualTo(expected);
        }
    }

    private static Condition condition(Random random, int depth) {
        int kind = random.nextInt(depth == 0 ? 4 : 8);
        if (kind >= 4) {
            Condition a = condition(random, depth - 1);
            Condition b = condition(random, depth - 1);
            return switch (kind) {
                case 4 -> new Condition("NOT (" + a.sql() + ")", a.holds().negate());
                case 5 ->
                    new Condition(
                            "(" + a.sql() + " AND " + b.sql() + ")", a.holds().and(b.holds()));
                default ->
                    new Condition(
                            "(" + a.sql() + " OR " + b.sql() + ")", a.holds().or(b.holds()));
            };
        }
        String operator = List.of("<", "<=", "=", "<>", ">=", ">").get(random.nextInt(6));
        int n = 1 + random.nextInt(9);
        return switch (kind) {
            case 0 ->
                new Condition(
                        "NOW() - INTERVAL '0.00" + n + "' SECOND " + operator + " ROWTIME",
                        (row, now) -> compare(now - n, operator, row.time()));
            case 1 ->
                new Condition(
                        "CAST(price AS BIGINT) " + operator + " NOW()",
                        (row, now) -> compare(row.mark(), operator, now));
            case 2 ->
                new Condition(
                        "(CAST(price AS BIGINT) - UNIX_MILLIS(NOW())) / " + n + " " + operator + " sym - 1",
                        (row, now) -> compare((row.mark() - now) / n, operator, row.key() - 1));
            default -> new Condition("sym " + operator + " 1", (row, now) -> compare(row.key(), operator, 1));
        };
    }

    private static boolean compare(long left, String operator, long right) {
        return (left < right && operator.contains("<"))
                || (left == right && operator.contains("="))
                || (left > right && operator.contains(">"));
    }

    private static String text(Row row) {
        return "(" + row.key() + ", " + row.time() + ")";
    }

    /** The folded answer at each time at which it changed. */
    private static NavigableMap<Long, Set<String>> answers(String sql, List<Row> rows, long end) {
        Harness harness = new Harness(Harness.plan(sql), false);
        harness.release(
                "trades",
                rows.stream()
                        .map(row -> new Object[] {row.key(), (double) row.mark(), row.time()})
                        .toList());
        harness.release("trades", 9, 0.0, end + 1);
        NavigableMap<Long, Set<String>> answers = new TreeMap<>(Map.of(-1L, Set.of()));
        Set<String> answer = new TreeSet<>();
        for (String change : harness.output) {
            String row = change.substring(1, change.indexOf('@'));
            if (change.startsWith("u")) {
                assertThat(answer.removeIf(old -> old.startsWith(row.substring(0, 3))))
                        .isTrue();
            }
            assertThat(change.startsWith("-") ? answer.remove(row) : answer.add(row))
                    .as(change)
                    .isTrue();
            answers.put(Long.parseLong(change.substring(change.indexOf('@') + 1)), new TreeSet<>(answer));
        }
        return answers;
    }
}
