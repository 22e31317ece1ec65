package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A {@link MultiJoin}'s output for one round: first a slot of each input for each row, and then their columns. */
final class Combinations {
    private final IndexedInput[] inputs;
    private final int[][] slots;
    private final Batch out;

    /** The combinations from here on are those of the present change. */
    private int first;

    private int size;

    Combinations(IndexedInput[] inputs) {
        this.inputs = inputs;
        slots = new int[inputs.length][0];
        out = new Batch(
                Arrays.stream(inputs)
                        .flatMap(input -> input.rows().types().stream())
                        .toList(),
                0);
    }

    void add(Round round, int[] combination) {
        if (size == slots[0].length) {
            round.checkSpace(size * (17L + 4L * inputs.length + 8L * out.width()));
            Arrays.setAll(slots, input -> Ints.atLeast(slots[input], size + 16));
            out.reserve(slots[0].length);
        }
        for (int input = 0; input < slots.length; input++) {
            slots[input][size] = combination[input];
        }
        size++;
    }

    /** Stamps the combinations of one change, and puts them in the order of their rows' arrival. */
    void endChange(byte op, long time, long step) {
        if (size == first) {
            return;
        }
        Arrays.fill(out.ops(), first, size, op);
        Arrays.fill(out.times(), first, size, time);
        Arrays.fill(out.steps(), first, size, step);
        if (!isSorted()) {
            sort();
        }
        first = size;
    }

    private boolean isSorted() {
        for (int row = first + 1; row < size; row++) {
            if (compare(row - 1, row) > 0) {
                return false;
            }
        }
        return true;
    }

    private void sort() {
        Integer[] order = IntStream.range(first, size).boxed().toArray(Integer[]::new);
        Arrays.sort(order, this::compare);
        for (int[] column : slots) {
            int[] unsorted = Arrays.copyOfRange(column, first, size);
            for (int i = 0; i < order.length; i++) {
                column[first + i] = unsorted[order[i] - first];
            }
        }
    }

    private int compare(int row, int other) {
        for (int input = 0; input < slots.length; input++) {
            if (slots[input][row] != slots[input][other]) {
                return Long.compare(
                        inputs[input].arrival(slots[input][row]), inputs[input].arrival(slots[input][other]));
            }
        }
        return 0;
    }

    /** The changes for the combinations added since the last call. */
    Batch finish() {
        out.clear();
        for (int input = 0, column = 0; input < inputs.length; input++) {
            Batch rows = inputs[input].rows();
            for (int i = 0; i < rows.width(); i++) {
                out.column(column++).gather(0, rows.column(i), slots[input], size);
            }
        }
        out.setSize(size);
        first = 0;
        size = 0;
        return out;
    }
}
