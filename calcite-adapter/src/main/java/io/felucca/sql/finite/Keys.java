package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowHash;
import java.util.List;

/**
 * A {@link KeyTable} within a run's memory. It numbers distinct keys from 0, in the order of their arrival. A key is the
 * leading columns of a row.
 */
final class Keys {
    private final KeyTable table;
    private final int[] columns;
    private final Run.Allowance memory;

    Keys(List<Type> types, Run.Allowance memory) {
        this.table = new KeyTable(types);
        this.columns = RowHash.allOf(types.size());
        this.memory = memory;
    }

    /** The keys, each in the row with its number. */
    Batch keys() {
        return table.keys();
    }

    /** The number of each row's key, or {@link KeyTable#ABSENT}. */
    int[] find(Batch batch) {
        int[] numbers = new int[batch.size()];
        table.find(batch, columns, numbers);
        return numbers;
    }

    /** The number of each row's key, which is added if it is new. */
    int[] add(Batch batch) {
        int[] numbers = new int[batch.size()];
        for (int from = 0; from < numbers.length; from += Operator.BATCH_ROWS) {
            int known = keys().size();
            table.assign(batch, columns, from, Math.min(numbers.length, from + Operator.BATCH_ROWS), numbers);
            memory.take(Rows.bytes(keys(), known, keys().size()));
        }
        return numbers;
    }

    /** Adds the rows' keys, and returns the first row with each that is new. */
    Batch addNew(Batch batch) {
        int[] next = {keys().size()};
        int[] numbers = add(batch);
        return Rows.where(batch, row -> {
            boolean isNew = numbers[row] == next[0];
            next[0] += isNew ? 1 : 0;
            return isNew;
        });
    }
}
