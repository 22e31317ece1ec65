package io.felucca.runtime.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RankedSetTest {
    @Test
    void agreesWithASortedList() {
        Random random = new Random(1);
        RankedSet<Integer> set = new RankedSet<>(Comparator.naturalOrder());
        List<Integer> list = new ArrayList<>();
        for (int change = 0; change < 5_000; change++) {
            Integer value = random.nextInt(60);
            if (random.nextInt(5) < (change < 2_500 ? 3 : 1)) {
                set.add(value);
                list.add(value);
                Collections.sort(list);
            } else {
                assertThat(set.remove(value)).isEqualTo(list.remove(value));
            }
            assertThat(set.positionOf(value))
                    .isEqualTo(list.stream().filter(other -> other < value).count());
            assertThat(set.size()).isEqualTo(list.size());
            if (!list.isEmpty()) {
                int position = random.nextInt(list.size());
                assertThat(set.get(position)).isEqualTo(list.get(position));
            }
        }
    }

    @Test
    void staysShallowWhileAWindowSlidesThroughRisingValues() {
        int[] comparisons = {0};
        RankedSet<Integer> set = new RankedSet<>((a, b) -> {
            comparisons[0]++;
            return Integer.compare(a, b);
        });
        int most = 0;
        for (int value = 0; value < 50_000; value++) {
            comparisons[0] = 0;
            set.add(value);
            set.remove(value - 16_384);
            most = Math.max(most, comparisons[0]);
        }
        // Two descents, each at most about 2.4 times the logarithm of the size.
        assertThat(most).isLessThan(2 * 34);
    }
}
