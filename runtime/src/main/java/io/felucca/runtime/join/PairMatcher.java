package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;

/** For any condition: it counts each left row's matches, testing the pairs that the indexes find. */
final class PairMatcher extends Matcher {
    private final PairTest test;

    /** How many matches of a new left row are worth finding. A row that is kept needs them all. */
    private final int enough;

    private final Ints found = new Ints();
    private int[] counts = {};

    PairMatcher(SemiJoin.Match match, Batch leftRows, Batch rightRows, Ints unsettled, int enough, Bindings bindings) {
        super(match, leftRows, rightRows, unsettled, bindings);
        this.test = new PairTest(match.rest(), bindings);
        this.enough = enough;
    }

    @Override
    void rightChanges(Round round, long step, byte op, int slot) {
        left.search(right, slot, found);
        for (int i = 0; i < found.size(); i++) {
            int partner = found.get(i);
            if (test.passes(round, op, step, left.rows, partner, right.rows, slot)) {
                counts[partner] += op == Op.INSERT ? 1 : -1;
                if (counts[partner] <= MANY) {
                    unsettled.add(partner);
                }
            }
        }
    }

    @Override
    void leftEnters(Round round, long step, int slot) {
        right.search(left, slot, found);
        int count = 0;
        for (int i = 0; i < found.size() && count < enough; i++) {
            count += test.passes(round, Op.INSERT, step, left.rows, slot, right.rows, found.get(i)) ? 1 : 0;
        }
        restore(slot, count);
    }

    @Override
    int count(int slot) {
        return Math.min(counts[slot], MANY);
    }

    @Override
    int only(Round round, long step, int slot) {
        right.search(left, slot, found);
        int i = 0;
        // As for a delete, since any pair that fails has been reported already.
        while (!test.passes(round, Op.DELETE, step, left.rows, slot, right.rows, found.get(i))) {
            i++;
        }
        return found.get(i);
    }

    /** A count may include right rows that have been forgotten. */
    @Override
    int saved(int slot) {
        return counts[slot];
    }

    @Override
    void restore(int slot, int saved) {
        counts = Ints.atLeast(counts, slot + 1);
        counts[slot] = saved;
    }

    @Override
    long bytes() {
        return super.bytes() + 4L * counts.length;
    }
}
