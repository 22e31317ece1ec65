package io.felucca.media.image;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Encoded;
import io.felucca.media.decode.Pixels;
import io.felucca.value.Footprint;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CacheTest {
    @Test
    void theLeastRecentlyUsedGoesFirstAndWhatIsTooLargeDisplacesNothing() {
        Cache cache = new Cache(25_000);
        List<Cache.Slot<Integer>> slots = IntStream.range(0, 4)
                .mapToObj(i -> cache.<Integer>slot(content -> content == 3 ? 30_000 : 10_000))
                .toList();
        List<Integer> computed = new ArrayList<>();
        for (int i : new int[] {0, 1, 0, 2, 0, 3, 2, 0, 1, 3}) {
            assertThat(slots.get(i).get(() -> computed.add(i) ? i : -1)).isEqualTo(i);
            assertThat(cache.bytes()).isLessThanOrEqualTo(cache.capacity());
        }
        assertThat(computed).containsExactly(0, 1, 2, 3, 1, 3);
    }

    @Test
    void manySmallThingsGetAQuarterOfTheBudgetAndAFewLargeOnesAllOfIt() {
        Cache cache = new Cache(1_000_000);
        List<Cache.Slot<Integer>> slots = IntStream.range(0, 510)
                .mapToObj(i -> cache.<Integer>slot(size -> size))
                .toList();
        slots.subList(0, 500).forEach(slot -> slot.get(() -> 1_800));
        assertThat(cache.bytes()).isEqualTo(250_000);
        slots.subList(500, 510).forEach(slot -> slot.get(() -> 99_800));
        assertThat(cache.bytes()).isEqualTo(1_000_000);
    }

    @Test
    void manyReadersShareOneDecoding() {
        Encoded file =
                new Encoded(Images.of(Pixels.ofBgr(300, 200, new byte[180_000])).bytes());
        assertThat(IntStream.range(0, 16)
                        .parallel()
                        .mapToObj(i -> Images.pixels(file))
                        .distinct())
                .hasSize(1);
    }

    @Test
    void aFrameThatTheCacheLetGoIsMadeAgain() {
        AtomicInteger remade = new AtomicInteger();
        Pixels pixels = Pixels.ofBgr(100, 100, new byte[30_000]);
        Encoded frame = Images.of(pixels, 500, () -> {
            remade.incrementAndGet();
            return pixels;
        });
        assertThat(Images.pixels(frame)).isSameAs(pixels);
        assertThat(remade).hasValue(0);

        Cache.PIXELS.<Long>slot(size -> size).get(() -> Cache.PIXELS.capacity() - 1000);
        assertThat(frame).hasSameHashCodeAs(Images.of(pixels));
        assertThat(Footprint.of(frame)).isBetween(500L, 600L);
        assertThat(Images.header(frame).width()).isEqualTo(100);
        assertThat(remade).hasValue(0);
        assertThat(Images.pixels(frame)).isSameAs(pixels);
        assertThat(remade).hasValue(1);
    }
}
