package io.felucca.runtime.aggregate;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.calc.Calc;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.window.Gathering;
import io.felucca.runtime.window.PartitionKeys;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps the aggregates of each open session or UNTIL window, and no rows. A window's groups are reported as {@code +}
 * when it ends, in the order that they first had a row.
 *
 * <pre>
 * SUM(v), session gap 10:   in  1@0  2@9           4@19
 *                           out           +3@19           +4@29
 * </pre>
 */
public final class GatheredGroups implements Gathering {
    /**
     * What to compute.
     *
     * @param calc what stands between the window and the aggregate. A window whose rows are all filtered out still
     *     reports.
     * @param grouping by the query's keys, and then by any other columns of the partition, which the output leaves out
     * @param shownKeys how many keys are the query's
     * @param partition the places among the keys of the partition's columns
     */
    public record Spec(Calc.Spec calc, Grouping grouping, int shownKeys, List<Integer> partition)
            implements Gathering.Spec {
        @Override
        public Gathering create(PartitionKeys keys, Bindings bindings) {
            return new GatheredGroups(this, keys, bindings);
        }
    }

    /** The end of a chain. Chains hold group numbers plus one. */
    private static final int NONE = 0;

    private final Spec spec;
    private final PartitionKeys keys;
    private final int[] keyColumns;
    private final int[] partitionColumns;
    private final Calc calc;
    private final Groups groups;

    /** One group that never has a row, for a query with no GROUP BY. */
    private final Accumulators empty;

    private final Batch out;

    // Each partition's groups are chained.
    private int[] firsts = {};
    private int[] lasts = {};
    private int[] nexts = {};

    // The round's input, and those of its rows that passed the calculation, with how many of them have been added.
    private long[] inputSteps = {};
    private Batch rows;
    private int[] rowPartitions = {};
    private int[] rowGroups = {};
    private int added;

    private GatheredGroups(Spec spec, PartitionKeys keys, Bindings bindings) {
        Grouping grouping = spec.grouping();
        this.spec = spec;
        this.keys = keys;
        keyColumns = Ints.toArray(grouping.keys());
        partitionColumns =
                spec.partition().stream().mapToInt(grouping.keys()::get).toArray();
        calc = spec.calc().create(bindings);
        groups = new Groups(grouping, bindings);
        empty = grouping.code().instantiate(bindings);
        empty.reserve(1);
        rows = new Batch(spec.calc().types(), 0);
        List<Type> shown = new ArrayList<>(grouping.types());
        shown.subList(spec.shownKeys(), keyColumns.length).clear();
        out = new Batch(shown, 0);
    }

    @Override
    public void beginRound(Round round, Batch in, int[] partitions) {
        out.clear();
        inputSteps = in.steps();
        rows = calc.apply(round, in);
        rowPartitions = rows.size() == in.size() ? partitions : keys.assign(rows, partitionColumns);
        rowGroups = groups.assign(rows, keyColumns, 0, rows.size());
        groups.accumulators.read(rows);
        added = 0;
    }

    /** No window ends between two rows of one step, so all of the step's rows that passed can be added at once. */
    @Override
    public void add(int row) {
        for (long[] steps = rows.steps(); added < rows.size() && steps[added] <= inputSteps[row]; added++) {
            if (groups.accumulators.rowCount(rowGroups[added]) == 0) {
                chain(rowPartitions[added], rowGroups[added]);
            }
            groups.accumulators.add(rowGroups[added], added);
        }
    }

    private void chain(int partition, int group) {
        firsts = Ints.atLeast(firsts, partition + 1);
        lasts = Ints.atLeast(lasts, partition + 1);
        nexts = Ints.atLeast(nexts, group + 1);
        nexts[group] = NONE;
        if (firsts[partition] == NONE) {
            firsts[partition] = group + 1;
        } else {
            nexts[lasts[partition] - 1] = group + 1;
        }
        lasts[partition] = group + 1;
    }

    private int first(int partition) {
        return partition < firsts.length ? firsts[partition] : NONE;
    }

    @Override
    public void report(Round round, int partition, Round.Boundary report) {
        int from = out.size();
        if (first(partition) != NONE) {
            for (int link = firsts[partition]; link != NONE; link = nexts[link - 1]) {
                write(round, groups.accumulators, link - 1, report.step());
                groups.accumulators.reset(link - 1, link);
            }
            firsts[partition] = NONE;
        } else if (spec.shownKeys() == 0) {
            write(round, empty, 0, report.step());
        }
        Changes.stamp(out, from, Op.INSERT, report.end(), report.step());
    }

    private void write(Round round, Accumulators accumulators, int group, long step) {
        try {
            accumulators.refresh(group);
        } catch (FeluccaException e) {
            round.reject(Op.INSERT, step, accumulators == empty ? "its only group" : groups.describe(group), e);
            return;
        }
        int row = out.addRow();
        accumulators.writeTo(out);
        accumulators.write(group, row);
        for (int key = 0; key < spec.shownKeys(); key++) {
            out.column(key).copy(row, groups.keys.keys().column(key), group);
        }
    }

    @Override
    public Batch endRound() {
        groups.keys.sweep(group -> groups.accumulators.rowCount(group) == 0);
        return out;
    }

    @Override
    public long bytes() {
        return groups.bytes() + 4L * (firsts.length + lasts.length + nexts.length);
    }

    /** The groups' keys in the order of their chains, and then the groups. */
    @Override
    public List<Batch> save(int[] partitions) {
        Batch order = new Batch(spec.grouping().keyTypes(), 0);
        for (int partition : partitions) {
            for (int link = first(partition); link != NONE; link = nexts[link - 1]) {
                order.copyRow(order.addRow(), groups.keys.keys(), link - 1);
            }
        }
        List<Batch> state = new ArrayList<>(List.of(order));
        state.addAll(groups.save(group -> groups.accumulators.rowCount(group) > 0));
        return state;
    }

    @Override
    public void restore(List<Batch> state) {
        Batch order = state.get(0);
        int[] partitions = keys.assign(order, Ints.toArray(spec.partition()));
        int[] ids = groups.assignByLeadingColumns(order);
        for (int row = 0; row < order.size(); row++) {
            chain(partitions[row], ids[row]);
        }
        groups.restore(state.subList(1, state.size()));
    }
}
