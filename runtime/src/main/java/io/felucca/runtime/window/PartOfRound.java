package io.felucca.runtime.window;

import io.felucca.runtime.operator.Round;
import io.felucca.runtime.operator.Round.Phase;
import java.util.Collection;

/** A round as far as an earlier clock, for an operator that is given the round's changes in several parts. */
record PartOfRound(Round whole, long clock) implements Round {
    @Override
    public Phase phase() {
        return whole.phase();
    }

    @Override
    public boolean isCommit() {
        return whole.isCommit();
    }

    @Override
    public long lag() {
        return whole.lag();
    }

    @Override
    public long stepAt(long time) {
        return whole.stepAt(time);
    }

    @Override
    public int rowCount() {
        return whole.rowCount();
    }

    @Override
    public long rowTime(int row) {
        return whole.rowTime(row);
    }

    @Override
    public long rowStep(int row) {
        return whole.rowStep(row);
    }

    @Override
    public long extraStep(int index) {
        throw new IllegalStateException("extra steps follow a whole round");
    }

    @Override
    public void addReport(long step, long start, long end) {
        whole.addReport(step, start, end);
    }

    @Override
    public Collection<Boundary> reports() {
        return whole.reports();
    }

    @Override
    public void reject(byte op, long step, String row, RuntimeException cause) {
        whole.reject(op, step, row, cause);
    }

    @Override
    public void rejectStreamRow(byte op, long step, RuntimeException cause) {
        whole.rejectStreamRow(op, step, cause);
    }

    @Override
    public void rejectLate() {
        whole.rejectLate();
    }

    @Override
    public void checkSpace(long bytes) {
        whole.checkSpace(bytes);
    }
}
