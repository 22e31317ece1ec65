package io.felucca.runtime.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Column;
import io.felucca.value.Ordering;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class LongTallyTest {
    private final Random random = new Random(1);
    private final Tally.Meter meter = new Tally.Meter();

    @Test
    void aMonotonicQueueKnowsTheLeastOfWhatLeavesInOrder() {
        check(new MonotonicQueue(meter), size -> 0);
    }

    @Test
    void aLazyHeapKnowsTheLeastOfWhatLeavesInAnyOrder() {
        check(new LazyHeap(meter), random::nextInt);
    }

    @Test
    void aLazyHeapDoesNotGrowWithValuesThatNeverReachItsTop() {
        LazyHeap heap = new LazyHeap(meter);
        heap.add(0);
        for (int value = 1; value < 100_000; value++) {
            heap.add(value);
            heap.remove(value);
        }
        assertThat(meter.bytes).isLessThan(1000);
    }

    @Test
    void doublesSortAsLongs() {
        assertThat(DoubleStream.of(Double.NEGATIVE_INFINITY, -2, -1e-300, 0, 0.5, Double.POSITIVE_INFINITY, Double.NaN)
                        .mapToLong(value -> Ordering.sortable(Column.bits(value))))
                .isSorted();
    }

    private void check(LongTally tally, IntUnaryOperator leaving) {
        List<Long> held = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) {
            if (held.isEmpty() || random.nextInt(100) < (i / 500 % 2 == 0 ? 60 : 40)) {
                held.add((long) random.nextInt(50) + i / 100);
                tally.add(held.get(held.size() - 1));
            } else {
                tally.remove(held.remove(leaving.applyAsInt(held.size())));
            }
            if (!held.isEmpty()) {
                assertThat(tally.least()).isEqualTo(Collections.min(held));
            }
        }
    }
}
