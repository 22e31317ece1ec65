package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.nearest.Comparison;
import io.felucca.runtime.nearest.SimilarityIndex;
import io.felucca.runtime.state.Ints;

/** Finds the slots that may pass a threshold of similarity. The join still tests each. */
final class SimilarSlots implements SlotIndex {
    private final SimilarityIndex index;
    private final double radius;

    /** Where the join has keys, most of them may never be searched, and their points wait until they are. */
    SimilarSlots(Batch rows, Proximity proximity, boolean keyed, Bindings bindings) {
        Comparison comparison = proximity.comparison().instantiate(bindings);
        radius = proximity.radius(comparison, bindings);
        index = new SimilarityIndex(comparison, rows, proximity.column(), keyed || Double.isInfinite(radius));
    }

    @Override
    public void expect(Batch changes, int[] columns) {
        index.expect(changes, columns[0]);
    }

    @Override
    public void add(int key, int slot) {
        index.add(key, slot);
    }

    @Override
    public void remove(int key, int slot) {
        index.remove(key, slot);
    }

    @Override
    public int first(int key) {
        return index.any(key);
    }

    @Override
    public void search(int key, Batch other, int[] columns, int row, Ints found) {
        index.within(key, other.column(columns[0]).get(row), radius, found);
    }

    @Override
    public long bytes() {
        return index.bytes();
    }
}
