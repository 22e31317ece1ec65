package io.felucca.runtime.rank;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.KeyedOperator;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.operator.Shareable;
import io.felucca.runtime.rank.Standings.Entry;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RankedSet;
import io.felucca.runtime.state.Removal;
import io.felucca.runtime.state.RowBag;
import io.felucca.value.SortKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the first rows of each partition's order current. A change costs the logarithm of the partition's size, and as
 * much again for each row that it moves in, out, or to another reported rank. If rows never leave the input, those that
 * fall out are forgotten.
 *
 * <pre>
 * the greatest:   in  +5  +9     +3  -9     -5
 *                 out +5  -5 +9      -9 +5  -5 +3
 * </pre>
 */
public final class TopRows implements KeyedOperator {
    /** What is selected, and how rows leave the input. */
    public record Spec(Selection selection, Removal removal) implements Shareable, KeyedOperator.Spec {
        @Override
        public List<Type> types() {
            return selection.outputTypes();
        }

        @Override
        public List<Integer> keys() {
            return selection.partition();
        }

        @Override
        public KeyedOperator create(Bindings bindings) {
            return new TopRows(this, bindings);
        }
    }

    private static final int ENTRY_BYTES = 36 + RankedSet.NODE_BYTES;
    private static final int PARTITION_BYTES = 160;
    private static final int UNCHANGED = Integer.MAX_VALUE;

    private static final class Partition {
        final int id;
        final Standings standings;

        /** The ends of what was reported, of which all that is left is still one run, but for this step's new rows. */
        @Nullable
        Entry first;

        @Nullable
        Entry last;

        /** The first position that the present step has changed. */
        int changedFrom = UNCHANGED;

        final List<Entry> added = new ArrayList<>();

        Partition(int id, Standings standings) {
            this.id = id;
            this.standings = standings;
        }
    }

    private final Selection selection;
    private final boolean retracts;
    private final long offset;
    private final long lastRank;
    private final int[] keyColumns;
    private final KeyTable keys;
    private final RowBag rows;
    private final Comparator<Entry> byKeys;
    private final Comparator<Entry> byKeysAndArrival;
    private final List<Partition> touched = new ArrayList<>();
    private final Batch out;
    private @Nullable Partition[] partitions = {};
    private @Nullable Entry[] entries = {};
    private int[] ids = {};
    private int partitionCount;
    private long arrivals;
    private long time;
    private long step;

    private TopRows(Spec spec, Bindings bindings) {
        selection = spec.selection();
        retracts = spec.removal() != Removal.NEVER;
        offset = selection.offset().resolve(bindings);
        lastRank = selection.lastRank(bindings);
        keyColumns = Ints.toArray(selection.partition());
        keys = new KeyTable(selection.partitionTypes());
        rows = new RowBag(selection.types(), spec.removal() != Removal.ANY_ORDER);
        byKeys = (a, b) -> SortKey.compare(selection.order(), rows.rows(), a.slot, b.slot);
        byKeysAndArrival = byKeys.thenComparingLong(entry -> entry.arrival);
        out = new Batch(selection.outputTypes(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        out.clear();
        assign(in);
        for (int row = 0; row < in.size(); row++) {
            time = in.times()[row];
            step = in.steps()[row];
            if (in.ops()[row] == Op.INSERT) {
                add(in, row);
            } else {
                remove(in, row);
            }
            if (row + 1 == in.size() || in.steps()[row + 1] != step) {
                finishStep();
            }
        }
        keys.sweep(id -> partitions[id] == null);
        return out;
    }

    private void assign(Batch in) {
        ids = Ints.atLeast(ids, in.size());
        keys.assign(in, keyColumns, 0, in.size(), ids);
        if (partitions.length < keys.keys().size()) {
            partitions = Arrays.copyOf(partitions, keys.keys().capacity());
        }
    }

    private void add(Batch in, int row) {
        Partition partition = partitions[ids[row]];
        if (partition == null) {
            partition = new Partition(ids[row], new Standings(selection.rank(), byKeys, byKeysAndArrival));
            partitions[partition.id] = partition;
            partitionCount++;
        }
        boolean outranked = isOutranked(partition, in, row);
        if (outranked && !retracts) {
            return;
        }
        Entry entry = new Entry(rows.add(partition.id, in, row), arrivals++);
        if (entries.length <= entry.slot) {
            entries = Arrays.copyOf(entries, rows.rows().capacity());
        }
        entries[entry.slot] = entry;
        partition.standings.add(entry);
        if (!outranked) {
            partition.added.add(entry);
            touch(partition, entry);
        }
    }

    /** Whether a new row comes after the last of a full answer, as most do. */
    private boolean isOutranked(Partition partition, Batch in, int row) {
        Entry last = partition.last;
        if (last == null || partition.changedFrom != UNCHANGED || !partition.standings.reaches(lastRank)) {
            return false;
        }
        for (SortKey key : selection.order()) {
            int order = key.compare(in.column(key.column()), row, rows.rows().column(key.column()), last.slot);
            if (order != 0) {
                return order > 0;
            }
        }
        return selection.rank() == Rank.ROW_NUMBER;
    }

    private void remove(Batch in, int row) {
        Partition partition = Objects.requireNonNull(partitions[ids[row]]);
        Entry entry = Objects.requireNonNull(entries[rows.remove(partition.id, in, row)]);
        forget(partition, entry);
        if (partition.last == null || byKeysAndArrival.compare(entry, partition.last) <= 0) {
            touch(partition, entry);
            withdraw(entry);
        }
    }

    private void forget(Partition partition, Entry entry) {
        partition.standings.remove(entry);
        entries[entry.slot] = null;
    }

    private void touch(Partition partition, Entry entry) {
        if (partition.changedFrom == UNCHANGED) {
            touched.add(partition);
        }
        int position = selection.numbered() ? partition.standings.positionOf(entry) : 0;
        partition.changedFrom = Math.min(partition.changedFrom, position);
    }

    private void finishStep() {
        for (Partition partition : touched) {
            Standings standings = partition.standings;
            int from = standings.countThrough(offset);
            int to = standings.countThrough(lastRank);
            report(partition, from, to);
            while (!retracts && standings.size() > to) {
                Entry entry = standings.get(to);
                rows.removeAt(partition.id, entry.slot);
                forget(partition, entry);
            }
            partition.first = from < to ? standings.get(from) : null;
            partition.last = from < to ? standings.get(to - 1) : null;
            partition.changedFrom = UNCHANGED;
            partition.added.clear();
            if (standings.size() == 0) {
                partitions[partition.id] = null;
                partitionCount--;
            }
        }
        touched.clear();
        rows.reclaim();
    }

    /** Makes the answer the positions from {@code from} up to {@code to}, looking only where it can differ. */
    private void report(Partition partition, int from, int to) {
        Standings standings = partition.standings;
        int oldFrom = partition.first == null ? 0 : standings.positionOf(partition.first);
        int oldTo = partition.last == null ? 0 : standings.positionAfter(partition.last);
        withdraw(standings, oldFrom, Math.min(oldTo, from));
        withdraw(standings, Math.max(oldFrom, to), oldTo);
        show(standings, from, Math.min(to, oldFrom));
        if (selection.numbered()) {
            show(standings, Math.max(from, Math.min(oldTo, partition.changedFrom)), to);
            return;
        }
        for (Entry entry : partition.added) {
            int position = standings.positionOf(entry);
            show(standings, Math.max(from, position), Math.min(to, position + 1));
        }
        show(standings, Math.max(from, oldTo), to);
    }

    private void show(Standings standings, int from, int to) {
        for (int position = from; position < to; position++) {
            Entry entry = standings.get(position);
            long rank = selection.numbered() ? standings.rankAt(position) : 1;
            if (entry.shown != rank) {
                withdraw(entry);
                entry.shown = rank;
                selection.emit(out, Op.INSERT, time, step, rows.rows(), entry.slot, rank);
            }
        }
    }

    private void withdraw(Standings standings, int from, int to) {
        for (int position = from; position < to; position++) {
            withdraw(standings.get(position));
        }
    }

    private void withdraw(Entry entry) {
        if (entry.shown != 0) {
            selection.emit(out, Op.DELETE, time, step, rows.rows(), entry.slot, entry.shown);
            entry.shown = 0;
        }
    }

    @Override
    public Batch forget(Batch idle) {
        out.clear();
        for (int id : keys.idsOf(idle)) {
            Partition partition = partitions[id];
            if (partition == null) {
                continue;
            }
            withdraw(partition.standings, 0, partition.standings.size());
            for (int slot = rows.first(id); slot != RowBag.NONE; slot = rows.first(id)) {
                rows.removeAt(id, slot);
                entries[slot] = null;
            }
            partitions[id] = null;
            partitionCount--;
        }
        rows.reclaim();
        return out;
    }

    @Override
    public long stateBytes() {
        return keys.bytes() + rows.bytes() + (long) ENTRY_BYTES * rows.size() + (long) PARTITION_BYTES * partitionCount;
    }

    /** Each partition's rows, in the order of arrival. */
    @Override
    public List<Batch> save() {
        return List.of(rows.toBatch());
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        Batch saved = state.get(0);
        assign(saved);
        for (int row = 0; row < saved.size(); row++) {
            add(saved, row);
        }
        finishStep();
    }
}
