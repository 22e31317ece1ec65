package io.felucca.runtime.route;

/** A map from longs to ids above 0, with no boxing. It uses open addressing, and is at most half full. */
final class NumberIds {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private long[] numbers = new long[2];

    /** 0 where a slot is free. */
    private int[] ids = new int[2];

    private int size;

    /** The number's id, or 0. */
    int get(long number) {
        return ids[slotOf(number)];
    }

    /** Adds a number that is not there. */
    void put(long number, int id) {
        if (2 * ++size > ids.length) {
            grow();
        }
        place(number, id);
    }

    /** Removes a number that is there. */
    void remove(long number) {
        int slot = slotOf(number);
        ids[slot] = 0;
        size--;
        // It may have pushed those after it past their places.
        for (slot = after(slot); ids[slot] != 0; slot = after(slot)) {
            int id = ids[slot];
            ids[slot] = 0;
            place(numbers[slot], id);
        }
    }

    private int slotOf(long number) {
        int slot = (int) ((number * GOLDEN_RATIO) >>> (Long.numberOfLeadingZeros(ids.length) + 1));
        while (numbers[slot] != number && ids[slot] != 0) {
            slot = after(slot);
        }
        return slot;
    }

    private int after(int slot) {
        return (slot + 1) & (ids.length - 1);
    }

    private void place(long number, int id) {
        int slot = slotOf(number);
        numbers[slot] = number;
        ids[slot] = id;
    }

    private void grow() {
        long[] oldNumbers = numbers;
        int[] oldIds = ids;
        numbers = new long[2 * oldIds.length];
        ids = new int[numbers.length];
        for (int slot = 0; slot < oldIds.length; slot++) {
            if (oldIds[slot] != 0) {
                place(oldNumbers[slot], oldIds[slot]);
            }
        }
    }
}
