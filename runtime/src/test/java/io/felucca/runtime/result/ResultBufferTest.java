package io.felucca.runtime.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.Op;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class ResultBufferTest {
    private final AtomicInteger callsForRoom = new AtomicInteger();
    private long added;
    private long read;

    @Test
    void changesKeepTheirOrderThroughMemoryAndDisk() {
        ResultBuffer buffer = buffer(1L << 30);
        Random random = new Random(1);
        for (int round = 0; round < 3; round++) {
            while (buffer.backlog().bytes() < 12 << 20) {
                buffer.add(changes(random.nextBoolean() ? 1 + random.nextInt(5) : random.nextInt(2000)));
                if (random.nextInt(4) == 0) {
                    read(buffer);
                }
            }
            while (buffer.backlog().bytes() > round << 20) {
                read(buffer);
            }
        }
        buffer.finish(null);
        while (!buffer.hasEnded()) {
            read(buffer);
        }
        assertThat(read).isEqualTo(added);
        assertThat(buffer.backlog().spilledBytes()).isGreaterThan(8 << 20);
        assertThat(buffer.backlog().bytes()).isZero();
    }

    @Test
    void aFailureComesAfterTheRowsBeforeIt() {
        ResultBuffer buffer = buffer(10_000);
        buffer.add(changes(10));
        buffer.checkBacklog();
        buffer.add(changes(1000));
        assertThatThrownBy(buffer::checkBacklog).isInstanceOfSatisfying(FeluccaException.class, buffer::finish);

        while (read < added) {
            read(buffer);
        }
        assertThat(buffer.hasEnded()).isFalse();
        assertThatThrownBy(() -> buffer.poll(0))
                .isInstanceOfSatisfying(
                        FeluccaException.class, e -> assertThat(e.state()).isEqualTo(SqlState.OVER_LIMIT));
    }

    @Test
    void readingAFullBufferCallsTheQueryBack() {
        ResultBuffer buffer = buffer(1L << 30);
        while (!buffer.isFull()) {
            buffer.add(changes(1000));
        }
        while (buffer.isFull()) {
            assertThat(callsForRoom).hasValue(0);
            read(buffer);
        }
        assertThat(callsForRoom).hasValue(1);
        assertThat(buffer.backlog().spilledBytes()).isZero();
        buffer.close();
    }

    @Test
    void anInterruptCancelsOneWaitAndClosingEndsAll() throws Exception {
        ResultBuffer buffer = buffer(1000);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> buffer.poll(Long.MAX_VALUE)).hasMessageContaining("cancelled");
        assertThat(Thread.interrupted()).isTrue();

        CompletableFuture<Batch> waiting = CompletableFuture.supplyAsync(() -> buffer.poll(Long.MAX_VALUE));
        buffer.close();
        assertThat(waiting.get()).isNull();
        assertThat(buffer.hasEnded()).isTrue();
    }

    private ResultBuffer buffer(long maxBacklog) {
        return new ResultBuffer(maxBacklog, callsForRoom::incrementAndGet);
    }

    private Batch changes(int count) {
        Batch changes = new Batch(List.of(Type.BIGINT, Type.VARCHAR), count);
        for (int i = 0; i < count; i++, added++) {
            int row = changes.addChange(added % 2 == 0 ? Op.INSERT : Op.UPDATE, -added, 0);
            changes.column(0).setLong(row, added);
            changes.column(1).set(row, "row " + added);
        }
        return changes;
    }

    private void read(ResultBuffer buffer) {
        Batch changes = buffer.poll(0);
        for (int row = 0; changes != null && row < changes.size(); row++, read++) {
            boolean right = changes.column(0).getLong(row) == read
                    && ("row " + read).equals(changes.column(1).get(row))
                    && changes.times()[row] == -read
                    && changes.ops()[row] == (read % 2 == 0 ? Op.INSERT : Op.UPDATE);
            if (!right) {
                throw new AssertionError("change " + read + " is wrong");
            }
        }
    }
}
