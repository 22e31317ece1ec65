package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import io.felucca.runtime.scan.Batches;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** WITH RECURSIVE: the seed's rows, then the step's rows over those of the round before, until a round has none. */
record RecursionOperator(List<String> name, Operator seed, Operator step, boolean distinct) implements Operator {
    /** Within the step, the rows of the round before. */
    record LastRound(List<String> name, List<Field> fields) implements Operator {
        @Override
        public Description describe() {
            return new Description("Last round of " + String.join(".", name));
        }

        @Override
        public Batches open(Frame frame) {
            return Reading.deferred(
                    frame,
                    memory -> new ValuesOperator(
                                    fields,
                                    Objects.requireNonNull(
                                            frame.run().workingRows().get(name)))
                            .open(frame));
        }
    }

    @Override
    public List<Field> fields() {
        return seed.fields();
    }

    @Override
    public Description describe() {
        return new Description("Recursive " + String.join(".", name), seed, step);
    }

    @Override
    public Batches open(Frame frame) {
        return new Reading(frame) {
            private final Keys seen = new Keys(types(), memory);
            private @Nullable Batch last;

            @Override
            @Nullable
            Batch produce() {
                if (last != null) {
                    frame.run().workingRows().put(name, last);
                }
                Run.Allowance roundMemory = frame.run().allowance();
                Batch round = new Batch(types(), 0);
                frame.read(
                        last == null ? seed : step,
                        batch -> Rows.keep(round, distinct ? seen.addNew(batch) : batch, roundMemory));
                roundMemory.release();
                last = round;
                return round.size() == 0 ? null : round;
            }
        };
    }
}
