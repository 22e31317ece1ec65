package io.felucca.runtime.time;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.flow.Event;
import io.felucca.runtime.schedule.Inbox;
import io.felucca.value.Timestamps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReordererTest {
    private static final List<Type> TYPES = List.of(Type.INTEGER);

    /** A batch size that stands for small and large ones at random. */
    private static final int MIXED = 0;

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 5, 1000, 86_400_000})
    void rowsComeOutInTimeOrderWithTiesInArrivalOrder(long delay) {
        long[] times = punctualTimes(delay, delay % 2 == 0 ? -3 * delay : Timestamps.MIN + delay);
        List<Long> expected = IntStream.range(0, times.length)
                .boxed()
                .sorted(Comparator.comparingLong(row -> times[row]))
                .map(Integer::longValue)
                .toList();
        for (int batchSize : new int[] {1, 7, 500, MIXED}) {
            List<Long> actual = new ArrayList<>();
            for (Event.Released release : releases(times, delay, batchSize)) {
                for (int row = 0; row < release.rows().size(); row++) {
                    long id = release.rows().column(0).getLong(row);
                    assertThat(release.rows().times()[row]).isEqualTo(times[(int) id]);
                    assertThat(times[(int) id]).isLessThanOrEqualTo(release.watermark());
                    actual.add(id);
                }
            }
            assertThat(actual).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 3, 20})
    void neitherBatchingNorMergingMovesARowIntoTheStepOfWhatWasDue(long delay) {
        long[] times = punctualTimes(delay, 0);
        List<Event.Released> oneByOne = releases(times, delay, 1);
        List<Long> expected = rowsThatFollowTheirOwnTime(oneByOne);
        assertThat(expected).isNotEmpty();

        assertThat(rowsThatFollowTheirOwnTime(releases(times, delay, 100))).isEqualTo(expected);
        assertThat(rowsThatFollowTheirOwnTime(releases(times, delay, MIXED))).isEqualTo(expected);

        Inbox inbox = new Inbox();
        oneByOne.forEach(event -> inbox.add(event, 0));
        List<Event.Released> merged = new ArrayList<>();
        for (Event event = inbox.take(); event != null; event = inbox.take()) {
            merged.add((Event.Released) event);
        }
        assertThat(merged.size()).isLessThan(oneByOne.size() / 2);
        assertThat(rowsThatFollowTheirOwnTime(merged)).isEqualTo(expected);
    }

    @Test
    void withNoDelayTheBatchItselfIsReleased() {
        List<Batch> released = new ArrayList<>();
        Batch rows = batch(new long[] {1, 2, 2}, 0, 3);
        new Reorderer(TYPES, 0, (batch, watermark) -> released.add(batch)).accept(rows);
        assertThat(released).singleElement().isSameAs(rows);
    }

    @Test
    void heldRowsCanBeReadWithoutReleasingThem() {
        List<Long> watermarks = new ArrayList<>();
        Reorderer reorderer = new Reorderer(TYPES, 10, (batch, watermark) -> watermarks.add(watermark));
        reorderer.accept(batch(new long[] {50, 42, 55, 47}, 0, 4));
        assertThat(reorderer.held().times()).containsExactly(47, 50, 55);
        reorderer.advance(48);
        reorderer.advance(3);
        assertThat(reorderer.held().times()).containsExactly(50, 55);
        reorderer.releaseAll();
        assertThat(reorderer.heldRows()).isZero();
        assertThat(watermarks).containsExactly(45L, 48L, 55L);
    }

    /** The first rows of each time that an earlier release's watermark had already reached. */
    private static List<Long> rowsThatFollowTheirOwnTime(List<Event.Released> releases) {
        List<Long> ids = new ArrayList<>();
        long watermark = Batch.NO_TIME;
        long lastTime = Batch.NO_TIME;
        for (Event.Released release : releases) {
            for (int row = 0; row < release.rows().size(); row++) {
                long time = release.rows().times()[row];
                if (time == watermark && time != lastTime) {
                    ids.add(release.rows().column(0).getLong(row));
                }
                lastTime = time;
            }
            watermark = release.watermark();
        }
        return ids;
    }

    private static long[] punctualTimes(long delay, long start) {
        Random random = new Random(delay);
        long[] times = new long[3000];
        long now = start;
        for (int i = 0; i < times.length; i++) {
            now += random.nextLong(3 + delay / 50);
            times[i] = now - random.nextLong(delay + 1);
        }
        return times;
    }

    private static List<Event.Released> releases(long[] times, long delay, int batchSize) {
        List<Event.Released> releases = new ArrayList<>();
        Reorderer reorderer =
                new Reorderer(TYPES, delay, (rows, watermark) -> releases.add(new Event.Released(0, rows, watermark)));
        Random random = new Random(delay);
        int from = 0;
        while (from < times.length) {
            int size = batchSize == MIXED ? 1 + random.nextInt(random.nextBoolean() ? 5 : 200) : batchSize;
            reorderer.accept(batch(times, from, Math.min(times.length, from + size)));
            from += size;
        }
        reorderer.releaseAll();
        return releases;
    }

    private static Batch batch(long[] times, int from, int to) {
        Batch rows = new Batch(TYPES, to - from);
        for (int i = from; i < to; i++) {
            int row = rows.addRow();
            rows.column(0).setLong(row, i);
            rows.times()[row] = times[i];
        }
        return rows;
    }
}
