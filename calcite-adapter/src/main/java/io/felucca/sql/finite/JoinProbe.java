package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.Type;
import io.felucca.runtime.code.PairCondition;
import io.felucca.runtime.join.Proximity;
import io.felucca.runtime.state.Ints;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Matches the rows of one side of a join against the table that was built from the other. */
final class JoinProbe {
    private static final int NO_ROW = -1;
    private static final int PAIRS_PER_CHECK = 64;

    private final Frame frame;
    private final List<Type> types;
    private final RowIndex table;
    private final @Nullable SimilarRows similar;
    private final int comparedColumn;
    private final double radius;
    private final boolean builtLeft;
    private final Supplier<@Nullable Batch> source;
    private final @Nullable PairCondition condition;
    private final boolean keepsProbing;
    private final boolean keepsBuilt;
    private final BitSet matchedBuilt = new BitSet();
    private final int[] probingRows = new int[Operator.BATCH_ROWS];
    private final int[] builtRows = new int[Operator.BATCH_ROWS];

    /** Null once the probing side has ended. */
    private @Nullable Batch probing = new Batch(List.of(), 0);

    private int[] firstCandidates = {};

    /** With a similarity index, the candidates for the present row, and how many of them have been taken. */
    private Ints found = new Ints();

    private int taken;
    private int row;
    private int candidate;
    private boolean withinRow;
    private boolean matched;
    private int pairs;
    private int nextUnmatched;

    JoinProbe(
            JoinOperator join,
            Frame frame,
            RowIndex table,
            @Nullable SimilarRows similar,
            boolean builtLeft,
            Supplier<@Nullable Batch> source) {
        this.frame = frame;
        this.types = join.types();
        this.table = table;
        this.similar = similar;
        Proximity proximity = join.proximity();
        this.comparedColumn = join.nullMatches().size();
        this.radius = proximity == null || similar == null ? 0 : proximity.radius(similar.comparison, frame.bindings());
        this.builtLeft = builtLeft;
        this.source = source;
        this.condition = join.condition() == null ? null : frame.instantiate(join.condition());
        boolean keepsLeft = join.type().generatesNullsOnRight();
        boolean keepsRight = join.type().generatesNullsOnLeft();
        this.keepsProbing = builtLeft ? keepsRight : keepsLeft;
        this.keepsBuilt = builtLeft ? keepsLeft : keepsRight;
    }

    /** The next rows, of which there may be none, or null at the end. */
    @Nullable
    Batch next() {
        if (probing != null && row == probing.size()) {
            probing = table.rows().size() == 0 && !keepsProbing ? null : source.get();
            firstCandidates = probing == null ? firstCandidates : table.firsts(probing);
            row = 0;
            if (probing != null && similar != null) {
                similar.comparison.prepare(probing.size(), probing.column(comparedColumn)::get);
            }
        }
        return probing == null ? unmatchedBuilt() : match(probing);
    }

    private Batch match(Batch batch) {
        int count = 0;
        while (row < batch.size() && count < builtRows.length) {
            if (!withinRow) {
                candidate = firstCandidate(batch);
                withinRow = true;
                matched = false;
            }
            if (candidate != RowIndex.END) {
                if (accepts(batch)) {
                    matched = true;
                    matchedBuilt.set(candidate);
                    probingRows[count] = row;
                    builtRows[count++] = candidate;
                }
                candidate = nextCandidate();
            } else {
                if (!matched && keepsProbing) {
                    probingRows[count] = row;
                    builtRows[count++] = NO_ROW;
                }
                withinRow = false;
                row++;
            }
        }
        return output(batch, count);
    }

    private int firstCandidate(Batch batch) {
        if (similar == null) {
            return firstCandidates[row];
        }
        frame.checkCancelled();
        found = similar.within(
                firstCandidates[row], batch.column(comparedColumn).get(row), radius);
        taken = 0;
        return nextCandidate();
    }

    private int nextCandidate() {
        if (similar == null) {
            return table.next(candidate);
        }
        return taken < found.size() ? found.get(taken++) : RowIndex.END;
    }

    private boolean accepts(Batch batch) {
        if (condition == null) {
            return true;
        }
        if (++pairs % PAIRS_PER_CHECK == 0) {
            frame.checkCancelled();
        }
        return builtLeft
                ? condition.test(table.rows(), candidate, batch, row)
                : condition.test(batch, row, table.rows(), candidate);
    }

    private @Nullable Batch unmatchedBuilt() {
        int count = 0;
        for (; keepsBuilt && nextUnmatched < table.rows().size() && count < builtRows.length; nextUnmatched++) {
            if (!matchedBuilt.get(nextUnmatched)) {
                builtRows[count++] = nextUnmatched;
            }
        }
        return count == 0 ? null : output(null, count);
    }

    private Batch output(@Nullable Batch batch, int count) {
        Batch out = new Batch(types, count);
        int builtWidth = table.rows().width();
        int probingWidth = types.size() - builtWidth;
        for (int i = 0; i < builtWidth; i++) {
            fill(out.column(builtLeft ? i : probingWidth + i), table.rows().column(i), builtRows, count);
        }
        for (int i = 0; i < probingWidth; i++) {
            fill(
                    out.column(builtLeft ? builtWidth + i : i),
                    batch == null ? null : batch.column(i),
                    probingRows,
                    count);
        }
        out.setSize(count);
        return out;
    }

    private static void fill(Column to, @Nullable Column from, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            if (from == null || rows[i] == NO_ROW) {
                to.setNull(i);
            } else {
                to.copy(i, from, rows[i]);
            }
        }
    }
}
