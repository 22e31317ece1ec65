package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.runtime.state.KeyTable;
import java.util.Arrays;
import java.util.List;

/** Finds the rows of a batch that have a key, in their order. A key is the leading columns of a row. */
final class RowIndex {
    static final int END = -1;

    private final Batch rows;
    private final List<Boolean> nullMatches;
    private final Keys keys;
    private final int[] first;
    private final int[] next;

    /** Indexes rows by a key with a column for each of {@code nullMatches}, which says whether NULL equals NULL. */
    RowIndex(Batch rows, List<Boolean> nullMatches, Run.Allowance memory) {
        this.rows = rows;
        this.nullMatches = nullMatches;
        keys = new Keys(rows.types().subList(0, nullMatches.size()), memory);
        first = new int[rows.size()];
        next = new int[rows.size()];
        Arrays.fill(first, END);
        int[] keyOf = keys.add(rows);
        for (int row = rows.size() - 1; row >= 0; row--) {
            next[row] = first[keyOf[row]];
            first[keyOf[row]] = row;
        }
    }

    Batch rows() {
        return rows;
    }

    /** For each row of another batch, the first row with an equal key. */
    int[] firsts(Batch other) {
        int[] found = keys.find(other);
        Arrays.setAll(found, row -> found[row] == KeyTable.ABSENT || !canMatch(other, row) ? END : first[found[row]]);
        return found;
    }

    private boolean canMatch(Batch other, int row) {
        for (int i = 0; i < nullMatches.size(); i++) {
            if (other.column(i).isNull(row) && !nullMatches.get(i)) {
                return false;
            }
        }
        return true;
    }

    int next(int row) {
        return next[row];
    }
}
