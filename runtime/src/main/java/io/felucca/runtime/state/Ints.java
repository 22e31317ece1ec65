package io.felucca.runtime.state;

import java.util.Arrays;
import java.util.List;

/** A growing list of ints. */
public final class Ints {
    private int[] values = new int[8];
    private int size;

    public static int[] toArray(List<Integer> list) {
        return list.stream().mapToInt(Integer::intValue).toArray();
    }

    /** The array if it has {@code length} entries, else a longer copy. */
    public static int[] atLeast(int[] array, int length) {
        return array.length >= length ? array : Arrays.copyOf(array, Math.max(length, array.length + array.length / 2));
    }

    public void add(int value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, size * 2);
        }
        values[size++] = value;
    }

    public int get(int index) {
        return values[index];
    }

    public int removeLast() {
        return values[--size];
    }

    public int size() {
        return size;
    }

    /** The array behind the list, until the next add. */
    public int[] array() {
        return values;
    }

    public void clear() {
        size = 0;
    }
}
