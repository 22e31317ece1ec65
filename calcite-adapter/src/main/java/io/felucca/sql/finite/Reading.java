package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.runtime.scan.Batches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The state of an open operator. Closing it closes the inputs that it opened, and gives back its memory. */
abstract class Reading implements Batches {
    final Frame frame;
    final Run.Allowance memory;
    private final List<Batches> inputs = new ArrayList<>();
    private boolean closed;

    Reading(Frame frame) {
        this.frame = frame;
        this.memory = frame.run().allowance();
    }

    /** Reads what a function makes of each batch of an input. */
    static Batches map(Frame frame, Operator input, Function<Run.Allowance, UnaryOperator<Batch>> mapper) {
        return map(frame, input, Integer.MAX_VALUE, mapper);
    }

    /** The same, with the input cut into batches of at most so many rows. */
    static Batches map(
            Frame frame, Operator input, int mostRows, Function<Run.Allowance, UnaryOperator<Batch>> mapper) {
        return new Reading(frame) {
            private final Batches rows = own(frame.open(input));
            private final UnaryOperator<Batch> function = mapper.apply(memory);
            private @Nullable Batch batch;
            private int done;

            @Override
            @Nullable
            Batch produce() {
                if (batch == null || done == batch.size()) {
                    batch = rows.next();
                    done = 0;
                }
                Batch whole = batch;
                if (whole == null) {
                    return null;
                }
                int count = Math.min(mostRows, whole.size() - done);
                Batch part = whole;
                if (count < whole.size()) {
                    part = new Batch(whole.types(), count);
                    part.addRows(whole, done, count);
                }
                done += count;
                return function.apply(part);
            }
        };
    }

    /** Reads each of some sources to its end, opening one when the one before it is done. */
    static Batches concat(Frame frame, Supplier<@Nullable Batches> sources) {
        return new Reading(frame) {
            private @Nullable Batches current;

            @Override
            @Nullable
            Batch produce() {
                while (true) {
                    Batch batch = current == null ? null : current.next();
                    if (batch != null) {
                        return batch;
                    }
                    closeInputs();
                    frame.checkCancelled();
                    current = sources.get();
                    if (current == null) {
                        return null;
                    }
                    own(current);
                }
            }
        };
    }

    /** Reads a source that takes work to open, and so is opened when its first batch is asked for. */
    static Batches deferred(Frame frame, Function<Run.Allowance, Batches> source) {
        return new Reading(frame) {
            private @Nullable Batches rows;

            @Override
            @Nullable
            Batch produce() {
                if (rows == null) {
                    rows = own(source.apply(memory));
                }
                return rows.next();
            }
        };
    }

    /** Reads the given rows of a batch, in that order. */
    static Batches of(Frame frame, Batch all, int[] rows) {
        return new Reading(frame) {
            private int done;

            @Override
            @Nullable
            Batch produce() {
                if (done == rows.length) {
                    return null;
                }
                int count = Math.min(Operator.BATCH_ROWS, rows.length - done);
                Batch part = new Batch(all.types(), count);
                part.addRows(all, Arrays.copyOfRange(rows, done, done + count), count);
                done += count;
                return part;
            }
        };
    }

    /** The next rows, of which there may be none, or null at the end. It is not called after that. */
    abstract @Nullable Batch produce();

    final Batches own(Batches input) {
        inputs.add(input);
        return input;
    }

    final void closeInputs() {
        inputs.forEach(Batches::close);
        inputs.clear();
    }

    @Override
    public final @Nullable Batch next() {
        while (!closed) {
            frame.checkCancelled();
            Batch batch = produce();
            if (batch == null) {
                close();
            } else if (batch.size() > 0) {
                return batch;
            }
        }
        return null;
    }

    @Override
    public final void close() {
        closed = true;
        memory.release();
        closeInputs();
    }
}
