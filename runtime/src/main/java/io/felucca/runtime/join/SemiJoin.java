package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.PairCondition;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.operator.Shareable;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.RowBag;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives each left row at most once, with what the right rows that match it amount to. It reports a row when a step has
 * ended, so a match that is replaced within one step changes nothing.
 *
 * <pre>
 * left     +a                                      -a
 * right               +x              -x +y
 * semi                +a                           -a
 * anti     +a         -a
 * mark     +(a, F)    -(a, F) +(a, T)              -(a, T)
 * single   +(a, NULL) -(a, NULL) +(a, x)  -(a, x) +(a, y)  -(a, y)
 * </pre>
 */
public final class SemiJoin implements Operator {
    /** What is given for a left row. */
    public enum Kind {
        /** The row, if it has a match. */
        SEMI,
        /** The row, if it has no match and no doubtful one. */
        ANTI,
        /** The row and a BOOLEAN: TRUE if it has a match, else NULL if it has a doubtful one, else FALSE. */
        MARK,
        /** The row, its only match or else NULLs, and how many matches it has: 0, 1, or 2 for more. */
        SINGLE
    }

    /**
     * One input.
     *
     * @param shown how many of its leading columns are in the output
     * @param firstInFirstOut whether rows leave in the order they entered, if they leave at all
     */
    public record Input(
            List<Type> types,
            int shown,
            boolean firstInFirstOut,
            @Nullable Horizon horizon) implements Serializable {}

    /** A condition on pairs of rows: what indexes answer, and the rest. */
    public record Match(Access left, Access right, @Nullable Code<PairCondition> rest) implements Serializable {}

    /**
     * The join.
     *
     * @param types the output's
     * @param matches the condition of a match, and then any that make a pair doubtful
     * @param lookup whether a left row sees the right side as it is in its own step, and is then forgotten
     */
    public record Spec(Kind kind, List<Type> types, Input left, Input right, List<Match> matches, boolean lookup)
            implements Shareable {
        @Override
        public Operator create(Bindings bindings) {
            return new SemiJoin(this, bindings);
        }
    }

    private final boolean single;
    private final boolean lookup;
    private final RowBag left;
    private final RowBag right;
    private final @Nullable Sweeper leftSweeper;
    private final @Nullable Sweeper rightSweeper;
    private final Matcher[] matchers;
    private final Verdicts verdicts;
    private final Ints unsettled = new Ints();

    private long time;
    private long step;

    private SemiJoin(Spec spec, Bindings bindings) {
        single = spec.kind() == Kind.SINGLE;
        lookup = spec.lookup();
        left = new RowBag(spec.left().types(), spec.left().firstInFirstOut());
        right = new RowBag(spec.right().types(), spec.right().firstInFirstOut());
        right.padWithNulls();
        leftSweeper = Sweeper.of(spec.left().horizon(), left, this::hasPartners, this::forgetLeft);
        rightSweeper = Sweeper.of(spec.right().horizon(), right, slot -> false, this::unindexRight);
        verdicts = new Verdicts(spec);
        matchers =
                spec.matches().stream().map(match -> matcher(match, bindings)).toArray(Matcher[]::new);
    }

    /** Where right rows are forgotten, each left row has to keep its own count. */
    private Matcher matcher(Match match, Bindings bindings) {
        if (match.rest() == null
                && rightSweeper == null
                && match.left().bounds().size() <= (single ? 0 : 1)) {
            return new KeyMatcher(match, left.rows(), right.rows(), unsettled, single, bindings);
        }
        int enough = !lookup ? Integer.MAX_VALUE : single ? Matcher.MANY : 1;
        return new PairMatcher(match, left.rows(), right.rows(), unsettled, enough, bindings);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch lefts = inputs[0];
        Batch rights = inputs[1];
        sweep(round, true);
        verdicts.beginRound();
        for (Matcher matcher : matchers) {
            matcher.begin(lefts, rights);
        }
        for (int leftFrom = 0, rightFrom = 0; leftFrom < lefts.size() || rightFrom < rights.size(); ) {
            boolean leftLeads = rightFrom == rights.size()
                    || (leftFrom < lefts.size() && lefts.steps()[leftFrom] <= rights.steps()[rightFrom]);
            step = leftLeads ? lefts.steps()[leftFrom] : rights.steps()[rightFrom];
            time = leftLeads ? lefts.times()[leftFrom] : rights.times()[rightFrom];
            int leftTo = Changes.endOfStep(lefts.steps(), leftFrom, lefts.size(), step);
            int rightTo = Changes.endOfStep(rights.steps(), rightFrom, rights.size(), step);
            removeLeft(lefts, leftFrom, leftTo);
            changeRight(round, rights, rightFrom, rightTo);
            addLeft(round, lefts, leftFrom, leftTo);
            settle(round);
            leftFrom = leftTo;
            rightFrom = rightTo;
        }
        Batch out = verdicts.endRound(left.rows());
        sweep(round, false);
        left.reclaim();
        right.reclaim();
        for (Matcher matcher : matchers) {
            matcher.end();
        }
        return out;
    }

    private void removeLeft(Batch changes, int from, int to) {
        for (int row = from; row < to; row++) {
            if (changes.ops()[row] == Op.DELETE) {
                int slot = left.remove(0, changes, row);
                verdicts.retract(slot, time, step);
                unindexLeft(slot);
            }
        }
    }

    private void changeRight(Round round, Batch changes, int from, int to) {
        for (int row = from; row < to; row++) {
            byte op = changes.ops()[row];
            int slot = op == Op.INSERT ? right.add(0, changes, row) : right.remove(0, changes, row);
            for (Matcher matcher : matchers) {
                int key = op == Op.INSERT ? matcher.right.place(row, slot) : matcher.right.key(slot);
                if (key != IndexedSide.NO_KEY && !lookup) {
                    matcher.rightChanges(round, step, op, slot);
                }
                if (op == Op.INSERT) {
                    matcher.right.add(slot);
                } else {
                    matcher.right.remove(slot);
                }
            }
        }
        for (Matcher matcher : matchers) {
            matcher.rightChanged();
        }
    }

    private void addLeft(Round round, Batch changes, int from, int to) {
        for (int row = from; row < to; row++) {
            if (changes.ops()[row] != Op.INSERT) {
                continue;
            }
            int slot = left.add(0, changes, row);
            for (Matcher matcher : matchers) {
                matcher.left.place(row, slot);
                matcher.leftEnters(round, step, slot);
                if (!lookup) {
                    matcher.left.add(slot);
                }
            }
            verdicts.enter(slot);
            unsettled.add(slot);
        }
    }

    private void settle(Round round) {
        for (int i = 0; i < unsettled.size(); i++) {
            int slot = unsettled.get(i);
            if (leftSweeper != null && verdicts.verdict(slot) != Verdicts.PENDING && leftSweeper.isPast(slot, time)) {
                continue;
            }
            int verdict = verdict(slot);
            int match = single && verdict == 1 ? matchers[0].only(round, step, slot) : RowBag.NONE;
            verdicts.settle(slot, verdict, right.rows(), match, time, step);
            if (lookup) {
                verdicts.forget(left.remove(0, left.rows(), slot));
            }
        }
        unsettled.clear();
        round.checkSpace(verdicts.outputBytes());
    }

    private int verdict(int slot) {
        int count = matchers[0].count(slot);
        if (count > 0) {
            return single ? count : 1;
        }
        for (int i = 1; i < matchers.length; i++) {
            if (matchers[i].count(slot) > 0) {
                return Verdicts.UNKNOWN;
            }
        }
        return 0;
    }

    private void sweep(Round round, boolean before) {
        if (leftSweeper != null) {
            leftSweeper.sweep(round, before);
        }
        if (rightSweeper != null) {
            rightSweeper.sweep(round, before);
        }
    }

    private boolean hasPartners(int slot) {
        return verdict(slot) != 0;
    }

    private void forgetLeft(int slot) {
        verdicts.forget(slot);
        unindexLeft(slot);
    }

    private void unindexLeft(int slot) {
        for (Matcher matcher : matchers) {
            matcher.left.remove(slot);
        }
    }

    private void unindexRight(int slot) {
        for (Matcher matcher : matchers) {
            matcher.right.remove(slot);
        }
    }

    @Override
    public long stateBytes() {
        long bytes = left.bytes() + right.bytes() + verdicts.bytes();
        for (Matcher matcher : matchers) {
            bytes += matcher.bytes();
        }
        return bytes;
    }

    /** The left rows and the right rows; and for each left row its shown match, and its counts and then verdict. */
    @Override
    public List<Batch> save() {
        Ints slots = new Ints();
        left.collect(slots);
        Batch counts = new Batch(Collections.nCopies(matchers.length + 1, Type.INTEGER), slots.size());
        for (int row = 0; row < slots.size(); row++) {
            counts.addRow();
            for (int i = 0; i < matchers.length; i++) {
                counts.column(i).setLong(row, matchers[i].saved(slots.get(row)));
            }
            counts.column(matchers.length).setLong(row, verdicts.verdict(slots.get(row)));
        }
        return List.of(left.toBatch(), right.toBatch(), verdicts.shown(slots), counts);
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        Batch lefts = state.get(0);
        Batch rights = state.get(1);
        Batch counts = state.get(3);
        for (Matcher matcher : matchers) {
            matcher.begin(lefts, rights);
        }
        for (int row = 0; row < rights.size(); row++) {
            int slot = right.add(0, rights, row);
            for (Matcher matcher : matchers) {
                matcher.right.place(row, slot);
                matcher.right.add(slot);
            }
        }
        for (int row = 0; row < lefts.size(); row++) {
            int slot = left.add(0, lefts, row);
            for (int i = 0; i < matchers.length; i++) {
                matchers[i].left.place(row, slot);
                matchers[i].left.add(slot);
                matchers[i].restore(slot, (int) counts.column(i).getLong(row));
            }
            verdicts.enter(slot);
            verdicts.set(slot, (int) counts.column(matchers.length).getLong(row), state.get(2), row);
        }
    }
}
