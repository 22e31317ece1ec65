package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.PairCondition;
import io.felucca.runtime.nearest.Comparison;
import io.felucca.runtime.nearest.Neighbours;
import io.felucca.runtime.nearest.Neighbours.Neighbour;
import io.felucca.runtime.nearest.SimilarityIndex;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.operator.Shareable;
import io.felucca.runtime.report.Limit;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowBag;
import io.felucca.value.Texts;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An inner join that pairs each left row only with the few right rows most like it, and with all that tie with the last of
 * those. A new left row searches a {@link SimilarityIndex}, and so does one that is left short by a delete. A new right row
 * is compared with each left row of its key.
 *
 * <pre>
 * the nearest one:   left    +5
 *                    right   +1 +8     +4                -4
 *                    out     +(5, 8)   -(5, 8) +(5, 4)   -(5, 4) +(5, 8)
 * </pre>
 */
public final class NearestPairs implements Operator {
    /**
     * What is nearest. As many rows are wanted as {@code offset} and {@code limit} come to.
     *
     * @param nullsFirst whether a pair whose comparison is NULL ranks before all others, and not after them
     */
    public record Order(
            int leftColumn, int rightColumn, Code<Comparison> comparison, boolean nullsFirst, Limit offset, Limit limit)
            implements Serializable {
        long wanted(Bindings bindings) {
            long sum = offset.resolve(bindings) + limit.resolve(bindings);
            return sum < 0 ? Long.MAX_VALUE : Math.max(1, sum);
        }
    }

    /** Neither input has bounds or a horizon, and neither is preserved. */
    public record Spec(
            JoinInput left, JoinInput right, @Nullable Code<PairCondition> condition, Order order)
            implements Shareable {
        @Override
        public Operator create(Bindings bindings) {
            return new NearestPairs(this, bindings);
        }
    }

    private static final List<Type> SAVED_PAIR = List.of(Type.INTEGER, Type.INTEGER, Type.DOUBLE);
    private static final int LEFT_ROW_BYTES = 100;
    private static final int PAIR_BYTES = 32;

    private final Order order;
    private final long wanted;
    private final Comparison comparison;
    private final KeyTable keys;
    private final JoinSide left;
    private final JoinSide right;
    private final SimilarityIndex index;
    private final PairTest test;
    private final Pairs pairs;

    /** What has been reported for a left slot, oldest first, and the merit that a further row needs. */
    private record Answer(int key, List<Neighbour> rows, double needed) {}

    private final Map<Integer, Answer> answers = new HashMap<>();

    /** The left slots that this step has touched, each with the rows that have newly reached its answer. */
    private final Map<Integer, List<Neighbour>> touched = new LinkedHashMap<>();

    /** The right slots that have left in this step, and were in some answer. */
    private final Set<Integer> gone = new HashSet<>();

    /** For each right slot, how many answers have it. */
    private int[] holders = {};

    private long pairCount;
    private long time;
    private long step;

    private NearestPairs(Spec spec, Bindings bindings) {
        order = spec.order();
        wanted = order.wanted(bindings);
        comparison = order.comparison().instantiate(bindings);
        keys = new KeyTable(spec.left().keyTypes());
        left = new JoinSide(spec.left(), false, bindings);
        right = new JoinSide(spec.right(), false, bindings);
        index = new SimilarityIndex(
                comparison,
                right.rows.rows(),
                order.rightColumn(),
                !spec.right().keys().isEmpty());
        test = new PairTest(spec.condition(), bindings);
        pairs = new Pairs(spec.left(), spec.right());
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        left.begin(inputs[0], keys);
        right.begin(inputs[1], keys);
        index.expect(inputs[0], order.leftColumn());
        index.expect(inputs[1], order.rightColumn());
        while ((step = Math.min(left.nextStep(), right.nextStep())) != Long.MAX_VALUE) {
            enterStep(left);
            enterStep(right);
            forEach(left, Op.DELETE, row -> removeLeft(round, row));
            forEach(right, Op.DELETE, this::removeRight);
            forEach(right, Op.INSERT, row -> offer(round, right.ids[row], addRight(row)));
            touched.forEach((slot, entering) -> revise(round, slot, entering));
            touched.clear();
            gone.clear();
            forEach(left, Op.INSERT, row -> addLeft(round, row));
        }
        Batch out = pairs.finish(left.rows.rows(), right.rows.rows());
        left.rows.reclaim();
        right.rows.reclaim();
        keys.sweep(id -> left.rows.first(id) == RowBag.NONE && right.rows.first(id) == RowBag.NONE);
        return out;
    }

    private void enterStep(JoinSide side) {
        side.from = side.to;
        side.to = Changes.endOfStep(side.changes.steps(), side.from, side.changes.size(), step);
        if (side.to > side.from) {
            time = side.changes.times()[side.from];
        }
    }

    /** Visits a side's changes of one kind in this step. A row that can have no partner is not held. */
    private static void forEach(JoinSide side, byte op, IntConsumer action) {
        for (int row = side.from; row < side.to; row++) {
            if (side.changes.ops()[row] == op && !Pairs.hasNull(side.changes, side.required, row)) {
                action.accept(row);
            }
        }
    }

    private void addLeft(Round round, int row) {
        int slot = left.add(row);
        report(round, slot, List.of(), keep(slot, left.ids[row], search(round, Op.INSERT, left.ids[row], slot)));
    }

    private void removeLeft(Round round, int row) {
        int slot = left.remove(row);
        report(round, slot, Objects.requireNonNull(answers.remove(slot)).rows(), List.of());
    }

    private int addRight(int row) {
        int slot = right.add(row);
        index.add(right.ids[row], slot);
        holders = Ints.atLeast(holders, slot + 1);
        return slot;
    }

    private void removeRight(int row) {
        int key = right.ids[row];
        int slot = right.remove(row);
        index.remove(key, slot);
        if (holders[slot] == 0) {
            return;
        }
        gone.add(slot);
        for (int holder = left.rows.first(key); holder != RowBag.NONE; holder = left.rows.next(holder)) {
            if (answer(holder).rows().stream().anyMatch(neighbour -> neighbour.slot() == slot)) {
                touched.putIfAbsent(holder, new ArrayList<>());
            }
        }
    }

    private void offer(Round round, int key, int slot) {
        for (int seeker = left.rows.first(key); seeker != RowBag.NONE; seeker = left.rows.next(seeker)) {
            Neighbour row = judge(round, Op.INSERT, seeker, slot);
            if (row != null && row.merit() >= answer(seeker).needed()) {
                touched.computeIfAbsent(seeker, none -> new ArrayList<>()).add(row);
            }
        }
    }

    private void revise(Round round, int slot, List<Neighbour> entering) {
        Answer old = answer(slot);
        Neighbours next = new Neighbours(wanted);
        old.rows().stream().filter(row -> !gone.contains(row.slot())).forEach(next::offer);
        entering.forEach(next::offer);
        // As for a delete, since any pair that fails has been reported already.
        boolean isShort = next.needed() < old.needed();
        report(
                round,
                slot,
                old.rows(),
                keep(slot, old.key(), isShort ? search(round, Op.DELETE, old.key(), slot) : next));
    }

    private Neighbours search(Round round, byte op, int key, int seeker) {
        Object value = left.rows.rows().column(order.leftColumn()).get(seeker);
        return index.nearest(key, value, wanted, slot -> judge(round, op, seeker, slot));
    }

    /** A right row with its merit, or null if the pair does not pass the condition or its comparison fails. */
    private @Nullable Neighbour judge(Round round, byte op, int seeker, int slot) {
        Batch lefts = left.rows.rows();
        Batch rights = right.rows.rows();
        if (!test.passes(round, op, step, lefts, seeker, rights, slot)) {
            return null;
        }
        try {
            Object value = lefts.column(order.leftColumn()).get(seeker);
            return new Neighbour(
                    slot,
                    comparison.merit(value, rights.column(order.rightColumn()).get(slot), order.nullsFirst()));
        } catch (RuntimeException e) {
            round.reject(op, step, Texts.row(lefts, seeker) + " with " + Texts.row(rights, slot), e);
            return null;
        }
    }

    private Answer answer(int slot) {
        return Objects.requireNonNull(answers.get(slot));
    }

    /** Makes some rows a left slot's answer, and returns them oldest first, which is how a top-k breaks their ties. */
    private List<Neighbour> keep(int slot, int key, Neighbours found) {
        List<Neighbour> rows = found.rows().stream()
                .sorted(Comparator.comparingLong(row -> index.arrival(row.slot())))
                .toList();
        answers.put(slot, new Answer(key, rows, found.needed()));
        return rows;
    }

    private void report(Round round, int slot, List<Neighbour> before, List<Neighbour> after) {
        emit(round, Op.DELETE, slot, before, after);
        emit(round, Op.INSERT, slot, after, before);
    }

    private void emit(Round round, byte op, int slot, List<Neighbour> rows, List<Neighbour> except) {
        Set<Neighbour> unchanged = new HashSet<>(except);
        for (Neighbour row : rows) {
            if (!unchanged.contains(row)) {
                pairs.add(round, op, time, step, slot, row.slot());
                count(row, op == Op.INSERT ? 1 : -1);
            }
        }
    }

    private void count(Neighbour row, int change) {
        holders[row.slot()] += change;
        pairCount += change;
    }

    @Override
    public long stateBytes() {
        long own = (long) LEFT_ROW_BYTES * answers.size() + PAIR_BYTES * pairCount + 4L * holders.length;
        return keys.bytes() + left.bytes() + right.bytes() + index.bytes() + own;
    }

    /** Each side's rows, and the pairs by their rows' numbers: an approximate search might not find them again. */
    @Override
    public List<Batch> save() {
        Ints slots = new Ints();
        right.rows.collect(slots);
        int[] numbers = new int[holders.length];
        for (int row = 0; row < slots.size(); row++) {
            numbers[slots.get(row)] = row;
        }
        slots.clear();
        left.rows.collect(slots);
        Batch saved = new Batch(SAVED_PAIR, 0);
        for (int row = 0; row < slots.size(); row++) {
            for (Neighbour neighbour : answer(slots.get(row)).rows()) {
                int at = saved.addRow();
                saved.column(0).setLong(at, row);
                saved.column(1).setLong(at, numbers[neighbour.slot()]);
                saved.column(2).set(at, neighbour.merit());
            }
        }
        return List.of(left.rows.toBatch(), right.rows.toBatch(), saved);
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        left.begin(state.get(0), keys);
        right.begin(state.get(1), keys);
        int[] slots =
                IntStream.range(0, state.get(1).size()).map(this::addRight).toArray();
        Batch saved = state.get(2);
        for (int row = 0, pair = 0; row < state.get(0).size(); row++) {
            Neighbours found = new Neighbours(wanted);
            for (; pair < saved.size() && saved.column(0).getLong(pair) == row; pair++) {
                found.offer(new Neighbour(
                        slots[(int) saved.column(1).getLong(pair)],
                        saved.column(2).getDouble(pair)));
            }
            keep(left.add(row), left.ids[row], found).forEach(neighbour -> count(neighbour, 1));
        }
    }
}
