package io.felucca.runtime.set;

import io.felucca.api.Batch;

/** Walks the changes of several inputs by step, and within a step by input, in runs that are as long as possible. */
final class StepOrder {
    private final Batch[] inputs;
    private final int[] taken;

    /** The present run: an input's rows from {@code from} up to {@code to}. */
    int input;

    int from;
    int to;

    StepOrder(Batch[] inputs) {
        this.inputs = inputs;
        taken = new int[inputs.length];
    }

    /** Moves to the next run, if there is one. */
    boolean next() {
        input = earliest(-1);
        if (input < 0) {
            return false;
        }
        int rival = earliest(input);
        from = taken[input];
        while (taken[input] < inputs[input].size() && (rival < 0 || isBefore(input, rival))) {
            taken[input]++;
        }
        to = taken[input];
        return true;
    }

    /** Whether no run follows. */
    boolean isLast() {
        return earliest(-1) < 0;
    }

    /** Whether the next run starts in this step. */
    boolean goesOnWith(long step) {
        int next = earliest(-1);
        return next >= 0 && nextStep(next) == step;
    }

    /** The input whose next change comes first, leaving one out; or -1. */
    private int earliest(int except) {
        int found = -1;
        for (int i = 0; i < inputs.length; i++) {
            if (i != except && taken[i] < inputs[i].size() && (found < 0 || isBefore(i, found))) {
                found = i;
            }
        }
        return found;
    }

    private boolean isBefore(int a, int b) {
        return nextStep(a) < nextStep(b) || (nextStep(a) == nextStep(b) && a < b);
    }

    private long nextStep(int of) {
        return inputs[of].steps()[taken[of]];
    }
}
