package io.felucca.acceptance.joins;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.acceptance.Sql;
import io.felucca.jdbc.ContinuousResultSet;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * At every instant, the folded changes of a query with joins or subqueries are what the finite executor, which runs a
 * subquery anew for each outer row, gives over tables with the windows' contents.
 */
class JoinAnswersTest {
    private static final String RANGE = " [RANGE 5 MILLISECONDS]";
    private static final int SLIDE = 4;
    private static final String HOP = " [RANGE 5 MILLISECONDS SLIDE " + SLIDE + " MILLISECONDS]";

    private final Random random = new Random(Long.getLong("seed", 1));
    private final List<Watched> queries = new ArrayList<>();
    private final Map<String, String> problems = new LinkedHashMap<>();
    private Connection database;

    /** A running query, the same query over tables, and what each has given. */
    private record Watched(
            String sql,
            ContinuousResultSet changes,
            PreparedStatement finite,
            Map<String, Integer> answer,
            Map<String, Integer> expected) {}

    @BeforeEach
    void create() throws SQLException {
        database = DriverManager.getConnection("jdbc:felucca:mem:" + UUID.randomUUID());
        Sql.run(
                database,
                "CREATE STREAM sa (k INT, v INT, ts BIGINT, WATERMARK FOR ts)",
                "CREATE STREAM sr (k INT, w INT, ts BIGINT, WATERMARK FOR ts)",
                "CREATE TABLE ta (k INT, v INT, ts BIGINT NOT NULL)",
                "CREATE TABLE tr (k INT, w INT, ts BIGINT NOT NULL)",
                "CREATE TABLE t (k INT, x INT, ts BIGINT NOT NULL)");
    }

    @AfterEach
    void shutDown() throws SQLException {
        Sql.run(database, "SHUTDOWN");
        database.close();
        assertThat(problems.entrySet()).isEmpty();
    }

    @Test
    void overTwoWindows() throws Exception {
        watch(lines("subqueries.sql", true), "sa" + RANGE, "sr" + RANGE);
        for (int now = 1; now <= 40; now++) {
            change(now, now - 5, now - 5);
            compare(now, false);
        }
    }

    @Test
    void overAWindowAndTables() throws Exception {
        watch(lines("subqueries.sql", true), "sa" + RANGE, "tr");
        for (int now = 1; now <= 25; now++) {
            change(now, now - 5, now - 5);
            compare(now, false);
        }
    }

    @Test
    void aLookupSeesTheTablesAsEachRowArrives() throws Exception {
        watch(lines("subqueries.sql", false), "sa", "tr");
        for (int now = 1; now <= 40; now++) {
            change(now, now - 1, now - 5);
            compare(now, true);
        }
    }

    @Test
    void periodicWindowsChangeOnlyAtBoundaries() throws Exception {
        watch(
                lines("subqueries.sql", true).stream()
                        .map(sql -> "SELECT STREAM * FROM (" + sql + ")")
                        .toList(),
                "sa" + HOP,
                "tr");
        for (int now = 1; now <= 30; now++) {
            change(now, now - 5, now - 5);
            if (now % SLIDE == SLIDE - 1) {
                advance(now + 1);
                compare(now, false);
            } else if (now > SLIDE) {
                fold(now);
            }
        }
    }

    @Test
    void timeBoundsStandInForWindows() throws Exception {
        watch(lines("intervals.sql", true), "sa", "sr");
        for (int now = 1; now <= 150; now++) {
            change(now, 0, 0);
            if (now % 10 == 0) {
                compare(now, false);
            }
        }
    }

    @Test
    void aTimeBoundStandsInForOneWindow() throws Exception {
        watch(lines("intervals.sql", false), "sa", "sr [RANGE 40 MILLISECONDS]");
        for (int now = 1; now <= 150; now++) {
            change(now, 0, now - 40);
            if (now % 10 == 0) {
                compare(now, false);
            }
        }
    }

    /** A file's queries: all of them, or those before its second comment. */
    private static List<String> lines(String file, boolean all) throws IOException {
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(
                Objects.requireNonNull(JoinAnswersTest.class.getResourceAsStream("/joins/" + file)),
                StandardCharsets.UTF_8))) {
            return reader.lines()
                    .skip(1)
                    .takeWhile(line -> all || !line.startsWith("--"))
                    .filter(line -> !line.startsWith("--"))
                    .toList();
        }
    }

    private void watch(List<String> templates, String a, String r) {
        for (String template : templates) {
            String sql = template.replace("{a}", a).replace("{r}", r);
            String finite = template.replace("SELECT STREAM", "SELECT")
                    .replace("{a}", "ta")
                    .replace("{r}", "tr");
            try {
                PreparedStatement overTables = database.prepareStatement(finite);
                ResultSet changes = database.createStatement().executeQuery(sql + " OPTIONS (changelog = 'retract')");
                queries.add(new Watched(
                        sql, changes.unwrap(ContinuousResultSet.class), overTables, new TreeMap<>(), new TreeMap<>()));
            } catch (SQLException e) {
                problems.put(sql, e.toString());
            }
        }
    }

    /** Changes the tables, sends the rows of one instant, and keeps in ta and tr those that came after some times. */
    private void change(int now, int afterInA, int afterInR) throws SQLException {
        String as = rows(now);
        String rs = rows(now);
        Sql.run(
                database,
                "DELETE FROM t WHERE ts <= " + (now - 5),
                "DELETE FROM ta WHERE ts <= " + afterInA,
                "DELETE FROM tr WHERE ts <= " + afterInR);
        insert("t", rows(now));
        insert("ta", as);
        insert("tr", rs);
        insert("sa", as);
        insert("sr", rs);
        advance(now);
    }

    private void advance(int now) throws SQLException {
        Sql.run(database, "ADVANCE STREAM sa TO " + now, "ADVANCE STREAM sr TO " + now, "FLUSH");
    }

    private String rows(int now) {
        StringJoiner rows = new StringJoiner(", ");
        for (int count = random.nextInt(3); count > 0; count--) {
            rows.add("(" + value() + ", " + value() + ", " + now + ")");
        }
        return rows.toString();
    }

    private String value() {
        return random.nextInt(9) == 0 ? "NULL" : Integer.toString(random.nextInt(4));
    }

    private void insert(String target, String rows) throws SQLException {
        if (!rows.isEmpty()) {
            Sql.run(database, "INSERT INTO " + target + " VALUES " + rows);
        }
    }

    /** With {@code adds}, the finite answer is added to the earlier ones. */
    private void compare(int now, boolean adds) {
        for (Watched query : queries) {
            if (!adds) {
                query.expected().clear();
            }
            try (ResultSet rows = query.finite().executeQuery()) {
                while (rows.next()) {
                    query.expected().merge(text(rows, rows.getMetaData().getColumnCount()), 1, Integer::sum);
                }
            } catch (SQLException e) {
                problems.putIfAbsent(query.sql(), "over tables: " + e);
            }
        }
        fold(now);
    }

    private void fold(int now) {
        for (Watched query : queries) {
            try {
                ContinuousResultSet changes = query.changes();
                while (changes.poll(Duration.ZERO)) {
                    String row = text(changes, changes.getMetaData().getColumnCount() - 2);
                    if (query.answer().merge(row, changes.getString("_op").equals("+") ? 1 : -1, Integer::sum) < 0) {
                        problems.putIfAbsent(query.sql(), "retracted " + row + ", which it had not reported");
                    }
                    query.answer().remove(row, 0);
                }
            } catch (SQLException e) {
                problems.putIfAbsent(query.sql(), e.toString());
            }
            if (!query.answer().equals(query.expected())) {
                problems.putIfAbsent(query.sql(), "at " + now + " has " + query.answer() + ", not " + query.expected());
            }
        }
    }

    private static String text(ResultSet row, int width) throws SQLException {
        StringJoiner text = new StringJoiner(" ");
        for (int i = 1; i <= width; i++) {
            text.add(row.getString(i));
        }
        return text.toString();
    }
}
