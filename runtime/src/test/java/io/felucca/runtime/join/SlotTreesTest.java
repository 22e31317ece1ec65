package io.felucca.runtime.join;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.state.Ints;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlotTreesTest {
    private static final int SLOTS = 300;

    /** Each of the four bits of {@code shape} says whether one of the two bounds is from below, or is strict. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3, 4, 6, 9, 12, 15})
    void findsWhatAScanFinds(int shape) {
        Random random = new Random(shape);
        List<Access.Bound> bounds = List.of(
                new Access.Bound(0, (shape & 1) != 0, (shape & 2) != 0),
                new Access.Bound(1, (shape & 4) != 0, (shape & 8) != 0));
        Batch rows = new Batch(List.of(Type.INTEGER, Type.INTEGER), SLOTS);
        Batch sought = new Batch(rows.types(), 1);
        SlotTrees trees = new SlotTrees(rows, bounds);
        BitSet held = new BitSet();
        for (int change = 0; change < 1000; change++) {
            int slot = 1 + random.nextInt(SLOTS - 1);
            if (held.get(slot)) {
                trees.remove(slot % 2, slot);
            } else {
                fill(rows, slot, random);
                trees.add(slot % 2, slot);
            }
            held.flip(slot);

            fill(sought, 0, random);
            Ints found = new Ints();
            trees.search(slot % 2, sought, new int[] {0, 1}, 0, found);
            int[] expected = held.stream()
                    .filter(each -> each % 2 == slot % 2
                            && bounds.stream().allMatch(bound -> isWithin(bound, rows, each, sought)))
                    .toArray();
            assertThat(Arrays.stream(found.array(), 0, found.size()).sorted().toArray())
                    .isEqualTo(expected);
        }
    }

    private static void fill(Batch rows, int row, Random random) {
        rows.column(0).setLong(row, random.nextInt(20));
        rows.column(1).setLong(row, random.nextInt(20));
    }

    private static boolean isWithin(Access.Bound bound, Batch rows, int slot, Batch sought) {
        long excess = rows.column(bound.column()).getLong(slot)
                - sought.column(bound.column()).getLong(0);
        return excess == 0 ? !bound.strict() : (excess > 0) == bound.above();
    }
}
