package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.sql.finite.aggregate.AggregateFunction;
import io.felucca.value.SortKey;
import java.util.List;
import org.apache.calcite.rex.RexWindowExclusion;
import org.jspecify.annotations.Nullable;

/** The rows of one partition of an OVER window, in order. A position counts them from 0. */
final class Partition {
    private final Frame run;
    private final Batch batch;
    private final int[] rows;
    private final RowOrder order;
    private final WindowFrame frame;
    private final int[] firstPeer;
    private final int[] afterPeers;

    Partition(Frame run, Batch batch, int[] rows, RowOrder order, WindowFrame frame) {
        this.run = run;
        this.batch = batch;
        this.rows = rows;
        this.order = order;
        this.frame = frame;
        firstPeer = new int[rows.length];
        afterPeers = new int[rows.length];
        for (int at = 1; at < rows.length; at++) {
            firstPeer[at] = order.compare(batch, rows[at - 1], rows[at]) == 0 ? firstPeer[at - 1] : at;
        }
        for (int at = rows.length - 1; at >= 0; at--) {
            afterPeers[at] = at + 1 < rows.length && firstPeer[at + 1] == firstPeer[at] ? afterPeers[at + 1] : at + 1;
        }
    }

    Frame run() {
        return run;
    }

    int size() {
        return rows.length;
    }

    /** The number, in the whole input, of the row at a position. */
    int row(int at) {
        return rows[at];
    }

    @Nullable
    Object[] values(int at, List<Integer> columns) {
        return AggregateFunction.arguments(batch, rows[at], columns);
    }

    @Nullable
    Object value(int at, int column) {
        return batch.column(column).get(rows[at]);
    }

    int firstPeer(int at) {
        return firstPeer[at];
    }

    int afterPeers(int at) {
        return afterPeers[at];
    }

    /** The first position in a row's frame. */
    int frameStart(int at) {
        return edge(frame.start(), at, false);
    }

    /** The position after a row's frame. */
    int frameEnd(int at) {
        return edge(frame.end(), at, true);
    }

    boolean framesReachEnd() {
        return frame.end() instanceof WindowFrame.Unbounded;
    }

    boolean excludesAny() {
        return frame.exclusion() != RexWindowExclusion.EXCLUDE_NO_OTHER;
    }

    /** Whether EXCLUDE takes the position {@code other} out of a row's frame. */
    boolean excludes(int at, int other) {
        return switch (frame.exclusion()) {
            case EXCLUDE_NO_OTHER -> false;
            case EXCLUDE_CURRENT_ROW -> other == at;
            case EXCLUDE_GROUP -> firstPeer[other] == firstPeer[at];
            case EXCLUDE_TIES -> firstPeer[other] == firstPeer[at] && other != at;
        };
    }

    private int edge(WindowFrame.Edge edge, int at, boolean after) {
        int own = after ? at + 1 : at;
        if (edge instanceof WindowFrame.Unbounded unbounded) {
            return unbounded.preceding() ? 0 : rows.length;
        } else if (edge instanceof WindowFrame.RowsAway away) {
            if (!(value(at, away.column()) instanceof Long given) || given < 0) {
                throw new FeluccaException(SqlState.BAD_DATA, "a frame's number of ROWS must be 0 or more");
            }
            long distance = Math.min(given, rows.length);
            return (int) Math.max(0, Math.min(rows.length, away.preceding() ? own - distance : own + distance));
        } else if (edge instanceof WindowFrame.ValueAway away) {
            return search(away, at, after);
        }
        return frame.countsRows() ? own : after ? afterPeers[at] : firstPeer[at];
    }

    /** The first position whose key is at the limit or, if {@code after}, past it. A NULL's limit is NULL. */
    private int search(WindowFrame.ValueAway away, int at, boolean after) {
        SortKey direction = order.keys().get(0);
        int low = 0;
        int high = rows.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int comparison =
                    direction.compare(batch.column(away.key()), rows[middle], batch.column(away.limit()), rows[at]);
            if (comparison < 0 || (comparison == 0 && after)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
