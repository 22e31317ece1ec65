package io.felucca.runtime.measure;

/**
 * Chooses which pieces of work to time. Reading the clock costs as much as handling a few rows, so once small pieces have
 * proved many, one of them is timed for several.
 */
public final class TimeSampler {
    private static final int SMALL_ROWS = 16;
    private static final int ALWAYS_TIMED = 256;

    /** A prime, so that input which takes turns is sampled evenly. */
    private static final int ONE_IN = 17;

    private long smallPieces;

    /** How many times to count the duration of the next piece; 0 if it is not to be timed. */
    public int weight(int rows) {
        if (rows > SMALL_ROWS || ++smallPieces <= ALWAYS_TIMED) {
            return 1;
        }
        return smallPieces % ONE_IN == 0 ? ONE_IN : 0;
    }
}
