package io.felucca.runtime.aggregate;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowHash;
import io.felucca.value.Texts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** Groups' keys, and their accumulators under the keys' ids. */
final class Groups {
    final KeyTable keys;
    final Accumulators accumulators;
    private final List<Type> keyTypes;
    private final int[] leadingColumns;
    private int[] ids = {};

    Groups(Grouping grouping, Bindings bindings) {
        keyTypes = grouping.keyTypes();
        keys = new KeyTable(keyTypes);
        accumulators = grouping.code().instantiate(bindings);
        leadingColumns = RowHash.allOf(keyTypes.size());
    }

    /** Finds or makes the group of each row in a range. The array is indexed by row, and valid until the next call. */
    int[] assign(Batch rows, int[] keyColumns, int from, int to) {
        ids = Ints.atLeast(ids, to);
        keys.assign(rows, keyColumns, from, to, ids);
        accumulators.reserve(count());
        return ids;
    }

    /** As {@link #assign}, for all the rows of a batch whose first columns are the keys. */
    int[] assignByLeadingColumns(Batch rows) {
        return assign(rows, leadingColumns, 0, rows.size());
    }

    /** Makes the one group of an aggregate with no GROUP BY. */
    void addOnlyGroup() {
        assign(new Batch(List.of(), 1), leadingColumns, 0, 1);
    }

    /** Every id is below this. */
    int count() {
        return keys.keys().size();
    }

    /** Copies the keys of some groups to the first columns of consecutive rows. */
    void writeKeys(Batch out, int row, int[] groups, int count) {
        for (int column : leadingColumns) {
            out.column(column).gather(row, keys.keys().column(column), groups, count);
        }
    }

    /** A group as an error names it. */
    String describe(int group) {
        return keyTypes.isEmpty() ? "its only group" : "the group " + Texts.row(keys.keys(), group);
    }

    void clear() {
        accumulators.reset(0, count());
        keys.clear();
    }

    long bytes() {
        return keys.bytes() + accumulators.bytes();
    }

    /** How many batches {@link #save} gives. */
    int savedParts() {
        return 1 + accumulators.talliesEach;
    }

    /** One batch for the groups' longs, and one for each of their tallies. Every row starts with its group's key. */
    List<Batch> save(IntPredicate inUse) {
        int longsEach = accumulators.longsEach;
        List<Batch> parts = new ArrayList<>();
        parts.add(keyedBatch(Collections.nCopies(longsEach, Type.BIGINT)));
        for (int place = 0; place < accumulators.talliesEach; place++) {
            Tally sample = accumulators.newTally(place);
            parts.add(keyedBatch(sample.types()));
            sample.release();
        }
        for (int group = 0; group < count(); group++) {
            if (!inUse.test(group)) {
                continue;
            }
            Object[] longs = new Object[longsEach];
            for (int i = 0; i < longsEach; i++) {
                longs[i] = accumulators.longs[group * longsEach + i];
            }
            addKeyedRow(parts.get(0), group, longs);
            for (int place = 0; place < accumulators.talliesEach; place++) {
                Tally tally = accumulators.tallies[group * accumulators.talliesEach + place];
                for (Object[] values : tally == null ? List.<Object[]>of() : tally.save()) {
                    addKeyedRow(parts.get(1 + place), group, values);
                }
            }
        }
        return parts;
    }

    private Batch keyedBatch(List<Type> types) {
        return new Batch(Stream.concat(keyTypes.stream(), types.stream()).toList(), 0);
    }

    private void addKeyedRow(Batch part, int group, Object[] values) {
        int row = part.addRow();
        writeKeys(part, row, new int[] {group}, 1);
        for (int i = 0; i < values.length; i++) {
            part.column(keyTypes.size() + i).set(row, values[i]);
        }
    }

    /** Takes what {@link #save} gave. Results that are objects are not saved, so the caller refreshes each group. */
    void restore(List<Batch> parts) {
        for (int part = 0; part < parts.size(); part++) {
            Batch rows = parts.get(part);
            int[] groups = assignByLeadingColumns(rows);
            for (int row = 0; row < rows.size(); row++) {
                Object[] values = new Object[rows.width() - keyTypes.size()];
                for (int i = 0; i < values.length; i++) {
                    values[i] = rows.column(keyTypes.size() + i).get(row);
                    if (part == 0) {
                        accumulators.longs[groups[row] * values.length + i] =
                                rows.column(keyTypes.size() + i).getLong(row);
                    }
                }
                if (part > 0) {
                    accumulators
                            .tally(groups[row] * accumulators.talliesEach + part - 1)
                            .restore(values);
                }
            }
        }
    }
}
