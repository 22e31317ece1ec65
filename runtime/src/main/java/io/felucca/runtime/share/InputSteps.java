package io.felucca.runtime.share;

import io.felucca.api.Batch;
import io.felucca.runtime.operator.Changes;
import java.util.Arrays;

/** Walks the steps in which any of an operator's inputs has changes. */
final class InputSteps {
    private final Batch[] inputs;
    private final int[] positions;
    private long step;
    private long time;

    InputSteps(Batch[] inputs) {
        this.inputs = inputs;
        positions = new int[inputs.length];
        findNext();
    }

    boolean hasNext() {
        return step != Long.MAX_VALUE;
    }

    /** The next step, or the greatest long if there is none. */
    long step() {
        return step;
    }

    long time() {
        return time;
    }

    /** Moves past the next step, and returns how many changes it had. */
    int pass() {
        int count = 0;
        for (int i = 0; i < inputs.length; i++) {
            int end = Changes.endOfStep(inputs[i].steps(), positions[i], inputs[i].size(), step);
            count += end - positions[i];
            positions[i] = end;
        }
        findNext();
        return count;
    }

    private void findNext() {
        step = Long.MAX_VALUE;
        for (int i = 0; i < inputs.length; i++) {
            if (positions[i] < inputs[i].size() && inputs[i].steps()[positions[i]] < step) {
                step = inputs[i].steps()[positions[i]];
                time = inputs[i].times()[positions[i]];
            }
        }
    }

    /** How many changes have been passed. */
    int passed() {
        return Arrays.stream(positions).sum();
    }

    /** Each input's changes that have not been passed. */
    Batch[] remaining() {
        Batch[] remaining = new Batch[inputs.length];
        Arrays.setAll(remaining, i -> positions[i] == 0 ? inputs[i] : rest(inputs[i], positions[i]));
        return remaining;
    }

    /** A copy of a batch's changes from a row on. */
    static Batch rest(Batch changes, int from) {
        int count = changes.size() - from;
        Batch rest = new Batch(changes.types(), count);
        rest.addTimedRows(changes, from, count);
        System.arraycopy(changes.ops(), from, rest.ops(), 0, count);
        System.arraycopy(changes.steps(), from, rest.steps(), 0, count);
        return rest;
    }
}
