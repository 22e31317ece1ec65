package io.felucca.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.session.Cancellation;
import io.felucca.session.Cursor;
import io.felucca.session.Prepared;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random filters run together on one stream, and come and go while its rows flow. */
class ManyFiltersTest extends EngineTest {
    private static final List<Type> TYPES = Stream.concat(
                    RandomFilter.TYPES.stream(), Stream.of(Type.BIGINT, Type.BIGINT))
            .toList();

    private static final List<String> SHAPES = List.of(
            "SELECT id FROM s WHERE %s",
            "SELECT k FROM s [RANGE 30 MILLISECONDS] WHERE %s",
            "SELECT COUNT(*), MAX(id) FROM s [RANGE 7 MILLISECONDS] WHERE %s",
            "SELECT COUNT(*) FROM s [RANGE 200 MILLISECONDS] WHERE %s",
            "SELECT COUNT(*) FROM s [NOW] WHERE %s",
            "SELECT DSTREAM(k) FROM s [RANGE 50 MILLISECONDS] WHERE %s",
            "SELECT RSTREAM(COUNT(*)) FROM s [RANGE 5 MILLISECONDS] WHERE %s",
            "SELECT COUNT(*) FROM s [ROWS 20] WHERE %s",
            "SELECT COUNT(*) FROM s [RANGE 20 MILLISECONDS SLIDE 10 MILLISECONDS] WHERE %s",
            "SELECT k, COUNT(*) FROM s [RANGE 20 MILLISECONDS SLIDE 10 MILLISECONDS] WHERE %s GROUP BY k",
            "SELECT DISTINCT k FROM s [RANGE 25 MILLISECONDS] WHERE %s",
            "SELECT id FROM s [RANGE 60 MILLISECONDS] WHERE %s ORDER BY id LIMIT 2",
            "SELECT id, LAG(id) OVER (PARTITION BY k ORDER BY ROWTIME) FROM s WHERE %s",
            "SELECT COUNT(*) FROM (SELECT k FROM s WHERE %s) [SESSION 4 MILLISECONDS]",
            "SELECT SUM(id) FROM (SELECT id FROM s WHERE %s) [ROWS 3]",
            "SELECT id FROM s WHERE %s AND EXISTS (SELECT 1 FROM counter WHERE n > k)",
            "SELECT COUNT(*) FROM s WHERE %s AND ts + 15 > NOW()",
            "SELECT id FROM s [RANGE 80 MILLISECONDS] WHERE %s AND k < CONTEXT('most')",
            "SELECT id, n FROM s JOIN counter ON TRUE WHERE %s",
            "SELECT SUM(n) FROM (SELECT k FROM s [RANGE 40 MILLISECONDS] WHERE %s) w, counter",
            "SELECT 100 / MOD(id, 9) FROM s WHERE %s OPTIONS (on_error = 'skip')");

    private record Modelled(RandomFilter filter, Cursor cursor, List<String> expected) {}

    /** A query, and the same with its condition where no index can see it. */
    private record Twins(String sql, Cursor indexed, Cursor alone) {}

    private long id;
    private long time = 1000;

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void eachGetsTheRowsThatAPlainModelGivesIt(int seed) {
        Random random = new Random(seed);
        Prepared insert = create();
        List<Modelled> open = new ArrayList<>();
        for (int turn = 0; turn < 160; turn++) {
            if (turn < 40 || random.nextInt(4) == 0) {
                RandomFilter filter = RandomFilter.next(random);
                // The second is of a known shape, and so is planned from the cache.
                for (String always : random.nextBoolean() ? List.of("") : List.of(" AND id > 0", " AND id > -1")) {
                    Cursor cursor = client.open(SHAPES.get(0).formatted(filter.sql() + always));
                    open.add(new Modelled(filter, cursor, new ArrayList<>()));
                }
            } else if (random.nextInt(4) == 0 && !open.isEmpty()) {
                check(open.remove(random.nextInt(open.size())));
            }
            for (Object[] row : insert(insert, random)) {
                open.stream()
                        .filter(query ->
                                Boolean.TRUE.equals(query.filter().test().apply(row)))
                        .forEach(query -> query.expected().add(row[7] + " +@" + row[8]));
            }
        }
        assertThat(open).anyMatch(query -> !query.expected().isEmpty());
        open.forEach(this::check);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void windowsAndFiguresAreThoseOfAQueryThatSeesEveryRow(int seed) {
        Random random = new Random(seed);
        Prepared insert = create();
        client.run("CREATE TABLE counter (n INT)", "INSERT INTO counter VALUES (0)", "SET CONTEXT most = 0");
        List<Twins> open = new ArrayList<>();
        for (int turn = 0; turn < 150; turn++) {
            if (turn < SHAPES.size() || random.nextInt(8) == 0) {
                String shape = SHAPES.get(turn % SHAPES.size());
                String condition = "k < 5 AND " + RandomFilter.next(random).sql();
                String hidden = "CASE WHEN " + condition + " THEN TRUE ELSE FALSE END";
                String sql = shape.formatted(condition);
                open.add(new Twins(sql, client.open(sql), client.open(shape.formatted(hidden))));
            }
            switch (random.nextInt(12)) {
                case 0 -> client.run("ADVANCE STREAM s TO " + (time += random.nextInt(40)));
                case 1 -> client.run("UPDATE counter SET n = n + 1", "SET CONTEXT most = " + turn % 5);
                case 2 -> compare(open.get(random.nextInt(open.size())));
                case 3 -> {
                    Twins leaving = open.size() > 1 ? open.remove(random.nextInt(open.size())) : null;
                    if (leaving != null) {
                        compare(leaving);
                        leaving.indexed().close();
                        leaving.alone().close();
                    }
                }
                default -> insert(insert, random);
            }
        }
        client.run("CLOSE STREAM s");
        open.forEach(this::compare);
        assertThat(open).allMatch(twins -> twins.indexed().hasEnded());
    }

    @Test
    void queriesThatComeAndGoOnAnotherThreadDisturbNoOther() throws Exception {
        Prepared insert = create();
        String sql = "SELECT COUNT(*) FROM s [RANGE 9 MILLISECONDS] WHERE ";
        Twins twins = new Twins(sql, client.open(sql + "k = 3"), client.open(sql + "k + 0 = 3"));
        CompletableFuture<Void> churn = CompletableFuture.runAsync(() -> {
            try (Client other = connect("mem:test", Map.of())) {
                for (int k = 0; k < 300; k++) {
                    try (Cursor passing = other.open(sql + "k = " + k % 7)) {
                        other.flushed(passing);
                    }
                }
            }
        });
        Random random = new Random(1);
        do {
            insert(insert, random);
            if (random.nextInt(20) == 0) {
                assertThat(client.flushed(twins.indexed())).isEqualTo(client.flushed(twins.alone()));
            }
        } while (!churn.isDone());
        churn.get();
        compare(twins);
    }

    private Prepared create() {
        client.run("CREATE STREAM s (" + RandomFilter.COLUMNS + ", id BIGINT, ts BIGINT, WATERMARK FOR ts)");
        return client.session().prepare("INSERT INTO s VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
    }

    private List<Object[]> insert(Prepared insert, Random random) {
        List<Object[]> rows = new ArrayList<>();
        Batch batch = new Batch(TYPES, 0);
        for (int left = random.nextBoolean() ? 1 : 1 + random.nextInt(300); left > 0; left--) {
            Object[] row = Arrays.copyOf(RandomFilter.row(random), TYPES.size());
            row[7] = ++id;
            row[8] = time += random.nextInt(2);
            int at = batch.addRow();
            for (int column = 0; column < row.length; column++) {
                batch.column(column).set(at, row[column]);
            }
            rows.add(row);
        }
        insert.execute(batch, new Cancellation(0));
        return rows;
    }

    private void check(Modelled query) {
        assertThat(client.flushed(query.cursor())).as(query.filter().sql()).isEqualTo(query.expected());
        query.cursor().close();
    }

    private void compare(Twins twins) {
        assertThat(client.flushed(twins.indexed())).as(twins.sql()).isEqualTo(client.flushed(twins.alone()));
        assertThat(figures(twins.indexed())).as(twins.sql()).isEqualTo(figures(twins.alone()));
    }

    private List<String> figures(Cursor cursor) {
        return client.rows("SELECT state, waiting_for, clock, rows_in, rows_out, diverted_rows, held_rows"
                + " FROM sys.queries WHERE id = " + cursor.queryId());
    }
}
