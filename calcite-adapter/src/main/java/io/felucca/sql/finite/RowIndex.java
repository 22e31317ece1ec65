package io.felucca.sql.finite;

import io.felucca.api.Batch;
import java.util.Arrays;
import java.util.List;

/** Finds the rows of a batch that have a key, in their order. A key is the leading columns of a row. */
final class RowIndex {
    static final int END = -1;

    private final Batch rows;
    private final List<Boolean> nullMatches;
    private final KeyTable keys;
    private final int[] first;
    private final int[] next;

    /** Indexes rows by a key with a column for each of {@code nullMatches}, which says whether NULL equals NULL. */
    RowIndex(Batch rows, List<Boolean> nullMatches, Run.Allowance memory) {
        this.rows = rows;
        this.nullMatches = nullMatches;
        keys = new KeyTable(rows.types().subList(0, nullMatches.size()), memory);
        first = new int[rows.size()];
        next = new int[rows.size()];
        Arrays.fill(first, END);
        for (int row = rows.size() - 1; row >= 0; row--) {
            int key = keys.add(rows, row);
            next[row] = first[key];
            first[key] = row;
        }
    }

    Batch rows() {
        return rows;
    }

    /** The first row whose key equals that of a row of another batch. */
    int first(Batch other, int row) {
        for (int i = 0; i < nullMatches.size(); i++) {
            if (other.column(i).isNull(row) && !nullMatches.get(i)) {
                return END;
            }
        }
        int key = keys.find(other, row);
        return key == KeyTable.ABSENT ? END : first[key];
    }

    int next(int row) {
        return next[row];
    }
}
