package io.felucca.runtime.join;

import io.felucca.runtime.state.RowBag;
import java.util.List;
import java.util.function.Predicate;

/**
 * Finds the rows of one input that fit a combination of rows of some others. A combination is a slot for each input.
 */
final class Probe {
    private static final int MOST_TO_TRY = 4;

    private final int target;
    private final KeyIndex index;
    private final int source;
    private final KeyIndex sourceIndex;
    private final List<Predicate<int[]>> conditions;

    /**
     * Looks up, in the target's index, the key of the source's row.
     *
     * @param conditions what a row that is found must also satisfy
     */
    Probe(int target, KeyIndex index, int source, KeyIndex sourceIndex, List<Predicate<int[]>> conditions) {
        this.target = target;
        this.index = index;
        this.source = source;
        this.sourceIndex = sourceIndex;
        this.conditions = conditions;
    }

    int target() {
        return target;
    }

    /** The first of the target's slots that have the right key. */
    int first(int[] slots) {
        return index.first(sourceIndex.keyOf(slots[source]));
    }

    int next(int slot) {
        return index.next(slot);
    }

    /** Puts a slot in the combination, and says whether it fits. */
    boolean takes(int slot, int[] slots) {
        slots[target] = slot;
        for (int i = 0; i < conditions.size(); i++) {
            if (!conditions.get(i).test(slots)) {
                return false;
            }
        }
        return true;
    }

    /** About how many rows fit, judged by the first few. */
    double countMatches(int[] slots) {
        int tried = 0;
        int taken = 0;
        for (int slot = first(slots); slot != RowBag.NONE && tried < MOST_TO_TRY; slot = next(slot), tried++) {
            taken += takes(slot, slots) ? 1 : 0;
        }
        return tried == 0 ? 0 : (double) index.count(sourceIndex.keyOf(slots[source])) * taken / tried;
    }
}
