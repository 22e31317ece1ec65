package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.state.Ints;

/** Some of the slots of a bag of rows, divided by the ids of their keys. */
interface SlotIndex {
    /** An index over {@code rows} that can search by what an access has beside its keys. */
    static SlotIndex of(Batch rows, Access access, Bindings bindings) {
        Proximity proximity = access.proximity();
        if (proximity != null) {
            return new SimilarSlots(rows, proximity, !access.keys().isEmpty(), bindings);
        }
        return access.bounds().isEmpty() ? new SlotLists() : new SlotTrees(rows, access.bounds());
    }

    /** Hears of changes whose rows are about to be added or to search, by these columns. */
    default void expect(Batch changes, int[] columns) {}

    void add(int key, int slot);

    void remove(int key, int slot);

    /** A key's first slot, or {@link RowBag#NONE}. */
    int first(int key);

    /** Adds to {@code found} the slots of a key that are within the bounds that some columns of a row set. */
    void search(int key, Batch other, int[] columns, int row, Ints found);

    long bytes();
}
