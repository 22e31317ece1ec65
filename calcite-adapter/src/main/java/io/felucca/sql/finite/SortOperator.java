package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.runtime.scan.Batches;
import io.felucca.value.Texts;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * ORDER BY, OFFSET and LIMIT. With a limit, it holds only about twice the rows that can still make the answer.
 *
 * @param range yields one row of two BIGINTs: the offset and the limit
 */
record SortOperator(Operator input, RowOrder order, Operator range, String rangeText) implements Operator {
    @Override
    public List<Field> fields() {
        return input.fields();
    }

    @Override
    public Description describe() {
        String sort = order.keys().isEmpty() ? "Take" : "Sort by " + order.text(names());
        return new Description(sort + rangeText, input);
    }

    @Override
    public Batches open(Frame frame) {
        return Reading.deferred(frame, memory -> {
            Batch bounds = frame.onlyRow(range);
            long offset = count(bounds.column(0), "OFFSET");
            long limit = count(bounds.column(1), "LIMIT");
            long end = offset + limit < 0 ? Long.MAX_VALUE : offset + limit;
            return order.keys().isEmpty() || limit == 0 ? slice(frame, offset, end) : sort(frame, memory, offset, end);
        });
    }

    private static long count(Column value, String clause) {
        if (value.isNull(0) || value.getLong(0) < 0) {
            throw new FeluccaException(
                    SqlState.BAD_DATA, clause + " must be 0 or more, not " + Texts.quote(value.get(0)));
        }
        return value.getLong(0);
    }

    private Batches slice(Frame frame, long offset, long end) {
        return new Reading(frame) {
            private final Batches rows = own(frame.open(input));
            private long seen;

            @Override
            @Nullable
            Batch produce() {
                Batch batch = seen >= end || offset == end ? null : rows.next();
                if (batch == null) {
                    return null;
                }
                long start = seen;
                seen += batch.size();
                return Rows.where(batch, row -> start + row >= offset && start + row < end);
            }
        };
    }

    private Batches sort(Frame frame, Run.Allowance memory, long offset, long end) {
        Batch kept = new Batch(types(), 0);
        frame.read(input, batch -> {
            if (kept.size() / 2 > end) {
                Batch best = new Batch(kept.types(), (int) end);
                best.addRows(kept, order.sort(kept, frame), (int) end);
                kept.clear();
                memory.release();
                Rows.keep(kept, best, memory);
            }
            Rows.keep(kept, batch, memory);
        });
        int[] sorted = order.sort(kept, frame);
        return Reading.of(frame, kept, Arrays.copyOfRange(sorted, (int) Math.min(offset, sorted.length), (int)
                Math.min(end, sorted.length)));
    }
}
