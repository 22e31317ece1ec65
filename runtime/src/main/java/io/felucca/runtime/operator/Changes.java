package io.felucca.runtime.operator;

import io.felucca.api.Batch;
import java.util.Arrays;

/** The ways in which operators fill and walk batches of changes. */
public final class Changes {
    private Changes() {}

    /** Makes {@code out} hold the changes of {@code in} at the first {@code count} of {@code rows}. */
    public static void select(Batch out, Batch in, int[] rows, int count) {
        out.clear();
        out.addRows(in, rows, count);
        selectStamps(out, in, rows, count);
    }

    /** As {@link #select}, for the op, time and step alone. {@code out} has room. */
    public static void selectStamps(Batch out, Batch in, int[] rows, int count) {
        byte[] inOps = in.ops();
        long[] inTimes = in.times();
        long[] inSteps = in.steps();
        byte[] ops = out.ops();
        long[] times = out.times();
        long[] steps = out.steps();
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            ops[i] = inOps[row];
            times[i] = inTimes[row];
            steps[i] = inSteps[row];
        }
    }

    /** Gives one op, time and step to the rows of {@code out} from {@code from} on. */
    public static void stamp(Batch out, int from, byte op, long time, long step) {
        Arrays.fill(out.ops(), from, out.size(), op);
        Arrays.fill(out.times(), from, out.size(), time);
        Arrays.fill(out.steps(), from, out.size(), step);
    }

    /** The first row from {@code from} on that is not in {@code step}. */
    public static int endOfStep(long[] steps, int from, int size, long step) {
        int end = from;
        while (end < size && steps[end] == step) {
            end++;
        }
        return end;
    }
}
