package io.felucca.runtime.measure;

import java.util.stream.IntStream;

/**
 * Orders some terms that a row must all pass by the time that each has lately spent for a row that it dropped.
 *
 * <p>A term is measured only on the rows that reach it, so measuring calls no function. What is known of a term that no
 * row reaches fades to the planner's guess, which brings it forward again if it may be the cheaper way.
 */
public final class DropOrder {
    private static final int REVIEW_ROWS = 256;
    private static final long REVIEW_NANOS = 20_000_000;

    /** A term overtakes another only if it is this much better, so that noise moves nothing. */
    private static final double MARGIN = 1.5;

    private final double[] guessedNanos;
    private final double[] dropped;
    private final double[] nanos;
    private final int[] order;
    private long rowsSinceReview;
    private long nanosSinceReview;
    private long reorders;

    /** Starts with the terms in the order of their numbers, and a guess of what each takes for a row. */
    public DropOrder(double[] guessedNanos) {
        this.guessedNanos = guessedNanos;
        dropped = new double[guessedNanos.length];
        nanos = new double[guessedNanos.length];
        order = IntStream.range(0, guessedNanos.length).toArray();
    }

    /** The term that is tested at a place, from 0. */
    public int at(int place) {
        return order[place];
    }

    public long reorders() {
        return reorders;
    }

    public void note(int term, int droppedRows, long spentNanos) {
        dropped[term] += droppedRows;
        nanos[term] += spentNanos;
        nanosSinceReview += spentNanos;
    }

    /** Called after each batch. Now and then it sorts the terms, and halves the weight of the past. */
    public void review(int rows) {
        rowsSinceReview += rows;
        if (rowsSinceReview < REVIEW_ROWS && nanosSinceReview < REVIEW_NANOS) {
            return;
        }
        rowsSinceReview = 0;
        nanosSinceReview = 0;
        reorders += sort() ? 1 : 0;
        for (int term = 0; term < order.length; term++) {
            dropped[term] /= 2;
            nanos[term] /= 2;
        }
    }

    private boolean sort() {
        boolean moved = false;
        for (int next = 1; next < order.length; next++) {
            int term = order[next];
            for (int place = next; place > 0 && rank(term) * MARGIN < rank(order[place - 1]); place--) {
                order[place] = order[place - 1];
                order[place - 1] = term;
                moved = true;
            }
        }
        return moved;
    }

    /** The guess counts as one more row, which is dropped half of the time. */
    private double rank(int term) {
        return (nanos[term] + guessedNanos[term]) / (dropped[term] + 0.5);
    }
}
