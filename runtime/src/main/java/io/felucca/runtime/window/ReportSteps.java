package io.felucca.runtime.window;

import io.felucca.runtime.operator.Round;

/**
 * Chooses the steps of a round's reports. Several partitions can reach a boundary in one step. Their reports are then
 * either kept apart, by giving all but the first an extra step, or made as one. Extra steps come at the end of a round,
 * so a window that keeps reports apart must end its rounds at each time when that may happen.
 *
 * <pre>
 * sessions a and b both end at 10:   apart     -old +a | -a +b
 *                                    together  -old +a +b
 * </pre>
 */
final class ReportSteps {
    private static final long NO_STEP = Long.MIN_VALUE;

    private final boolean apart;
    private long lastCause = NO_STEP;
    private int extraSteps;

    ReportSteps(boolean apart) {
        this.apart = apart;
    }

    void beginRound() {
        lastCause = NO_STEP;
        extraSteps = 0;
    }

    /** Notes a report that a step causes, and returns it with the step in which it is to be made. */
    Round.Boundary next(Round round, long cause, long start, long end) {
        long step = apart && (cause == lastCause || extraSteps > 0) ? round.extraStep(++extraSteps) : cause;
        lastCause = cause;
        round.addReport(step, start, end);
        return new Round.Boundary(step, start, end);
    }
}
