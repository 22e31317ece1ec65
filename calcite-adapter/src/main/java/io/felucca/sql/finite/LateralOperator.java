package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.runtime.scan.Batches;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the right side once for each row of the left, and yields the left's columns and then the right's.
 *
 * @param arguments how many of the left side's leading columns are the right side's arguments
 */
record LateralOperator(Operator left, int arguments, Operator right, boolean keepsLeft) implements Operator {
    @Override
    public List<Field> fields() {
        return Stream.concat(left.fields().stream(), right.fields().stream()).toList();
    }

    @Override
    public Description describe() {
        return new Description("Lateral " + (keepsLeft ? "left" : "inner") + " join", left, right);
    }

    @Override
    public Batches open(Frame frame) {
        List<Type> types = types();
        Optional<TableFunctionOperator> costly = TableFunctionOperator.costlyIn(right);
        return new Reading(frame) {
            private final Batches leftRows = own(frame.open(left));
            private Batch batch = new Batch(List.of(), 0);
            private int row;
            private int prepared;
            private final Batches joined = own(Reading.concat(frame, this::nextRow));

            private @Nullable Batches nextRow() {
                if (row == batch.size()) {
                    Batch more = leftRows.next();
                    if (more == null) {
                        return null;
                    }
                    batch = more;
                    row = 0;
                    prepared = 0;
                }
                if (row == prepared && costly.isPresent()) {
                    prepared += costly.get()
                            .prepare(frame, batch.size() - row, next -> inner(frame, types, batch, row + next));
                }
                return join(frame, types, batch, row++);
            }

            @Override
            @Nullable
            Batch produce() {
                return joined.next();
            }
        };
    }

    private Frame inner(Frame frame, List<Type> types, Batch outer, int row) {
        return Frame.of(frame.run(), types.subList(0, arguments), Rows.values(outer, row, 0, arguments));
    }

    private Batches join(Frame frame, List<Type> types, Batch outer, int row) {
        Frame inner = inner(frame, types, outer, row);
        return new Reading(inner) {
            private final Batches rightRows = own(inner.open(right));
            private boolean owesRow = keepsLeft;

            @Override
            @Nullable
            Batch produce() {
                Batch found = rightRows.next();
                if (found == null && !owesRow) {
                    return null;
                }
                owesRow = false;
                Batch out = new Batch(types, found == null ? 1 : found.size());
                out.setSize(out.capacity());
                for (int i = 0; i < out.width(); i++) {
                    for (int at = 0; at < out.size(); at++) {
                        if (i < outer.width()) {
                            out.column(i).copy(at, outer.column(i), row);
                        } else if (found == null) {
                            out.column(i).setNull(at);
                        } else {
                            out.column(i).copy(at, found.column(i - outer.width()), at);
                        }
                    }
                }
                return out;
            }
        };
    }
}
