package io.felucca.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.engine.stream.LiveStream;
import io.felucca.runtime.state.RowQueue;
import io.felucca.session.Cancellation;
import io.felucca.session.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Windows of different sizes and starts on one stream, whose row i has the time i. */
class WindowStoreTest extends EngineTest {
    private static final int LARGEST = 100_000;

    private record Window(Cursor leaving, long start, int length) {}

    private final List<Window> windows = new ArrayList<>();
    private long rows;

    @BeforeEach
    void createStream() {
        client.run("CREATE STREAM s (v BIGINT, t VARCHAR, ts BIGINT, WATERMARK FOR ts)");
    }

    @Test
    void manyWindowsHoldLittleMoreThanTheLargest() {
        open(LARGEST, true);
        insert(LARGEST);
        long alone = cellsInWindows();
        for (int i = 0; i < 8; i++) {
            open(LARGEST - 3001 * i, i % 2 == 0);
            insert(777);
        }
        insert(LARGEST);
        assertThat(alone).isBetween(3L * LARGEST, 3L * (LARGEST + 3000));
        assertThat(cellsInWindows()).isLessThan(alone * 5 / 4);
    }

    @Test
    void eachWindowHasItsOwnRowsWhoeverComesAndGoes() {
        for (int i = 0; i < 6; i++) {
            insert(1500 + i);
            open(9000 - 1111 * i, i % 2 == 0);
        }
        insert(6000);
        windows.remove(0).leaving().close();
        insert(9000);
        for (Window window : windows) {
            List<String> expected = LongStream.range(window.start(), rows - window.length())
                    .mapToObj(row -> (row % 7 == 0 ? "NULL" : row) + " t" + row % 13 + " +@" + (row + window.length()))
                    .toList();
            assertThat(client.flushed(window.leaving())).isNotEmpty().isEqualTo(expected);
        }
    }

    private void open(int length, boolean byTime) {
        String window = byTime ? "[RANGE " + length + " MILLISECONDS]" : "[ROWS " + length + "]";
        windows.add(new Window(client.open("SELECT DSTREAM(v, t) FROM s " + window), rows, length));
    }

    private void insert(int count) {
        Batch batch = new Batch(List.of(Type.BIGINT, Type.VARCHAR, Type.BIGINT), count);
        for (int i = 0; i < count; i++, rows++) {
            batch.column(0).set(batch.addRow(), rows % 7 == 0 ? null : rows);
            batch.column(1).set(i, "t" + rows % 13);
            batch.column(2).set(i, rows);
        }
        client.session().prepare("INSERT INTO s VALUES (?, ?, ?)").execute(batch, new Cancellation(0));
    }

    /** The length of all the distinct arrays of values that the windows' queues hold. */
    private long cellsInWindows() {
        client.run("FLUSH");
        List<Object> queues =
                Reachable.from(windows.stream().map(Window::leaving).toList(), held -> !(held instanceof LiveStream))
                        .stream()
                        .filter(RowQueue.class::isInstance)
                        .toList();
        assertThat(queues).hasSameSizeAs(windows);
        return Reachable.from(queues, held -> true).stream()
                .mapToLong(held -> held instanceof long[] longs
                        ? longs.length
                        : held instanceof Object[] objects ? objects.length : 0)
                .sum();
    }
}
