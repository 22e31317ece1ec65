package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import io.felucca.runtime.code.PairCondition;
import io.felucca.runtime.join.Proximity;
import io.felucca.runtime.scan.Batches;
import io.felucca.sql.codegen.GeneratedCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/**
 * A hash join, or with no keys a nested loop. It yields the left side's columns and then the right's.
 *
 * <p>Nothing is known of sizes in advance. So it reads the two sides by turns, and builds the table from the one that
 * ends first. If the left side turns out to have few rows and the right has an index on a key, it asks the index for
 * just those keys.
 *
 * @param nullMatches for each key, whether NULL equals NULL. The keys are the leading columns of both sides.
 * @param proximity a threshold in the condition, on the column that follows the keys on both sides
 */
record JoinOperator(
        Operator left,
        Operator right,
        JoinRelType type,
        List<Boolean> nullMatches,
        @Nullable Proximity proximity,
        @Nullable GeneratedCode<PairCondition> condition,
        String conditionText)
        implements Operator {
    private static final int MOST_INDEX_PROBES = 200;

    @Override
    public List<Field> fields() {
        return Stream.concat(left.fields().stream(), right.fields().stream()).toList();
    }

    @Override
    public Description describe() {
        String method = !nullMatches.isEmpty() ? "Hash" : proximity != null ? "Similarity" : "Nested-loop";
        return new Description(
                method + " " + type.lowerName + " join" + (conditionText.isEmpty() ? "" : " on " + conditionText),
                List.of(left, right),
                condition == null ? List.of() : List.of(condition));
    }

    @Override
    public boolean searchesSimilar() {
        return proximity != null;
    }

    @Override
    public Batches open(Frame frame) {
        return new Reading(frame) {
            private @Nullable JoinProbe probe;

            @Override
            @Nullable
            Batch produce() {
                if (probe == null) {
                    probe = build(this);
                }
                return probe.next();
            }
        };
    }

    private JoinProbe build(Reading reading) {
        Frame frame = reading.frame;
        Side first = new Side(reading.own(frame.open(left)), reading.memory);
        while (!first.ended && first.rows <= MOST_INDEX_PROBES) {
            first.readMore();
        }
        boolean narrow = first.ended && !type.generatesNullsOnLeft();
        Batches rightRows = narrow && first.rows == 0
                ? Reading.concat(frame, () -> null)
                : frame.run().watch(right, (narrow ? narrowed(first) : right).open(frame));
        Side second = new Side(reading.own(rightRows), reading.memory);
        // The right side wins if both are small, so that the rows then come in the left side's order.
        while (!second.ended && (!first.ended || second.rows <= Math.max(first.rows, BATCH_ROWS))) {
            (first.ended || second.rows <= first.rows ? second : first).readMore();
        }
        boolean buildsLeft = !second.ended;
        Side built = buildsLeft ? first : second;
        Batch all = new Batch((buildsLeft ? left : right).types(), built.rows);
        for (Batch batch = built.next(); batch != null; batch = built.next()) {
            all.addRows(batch, 0, batch.size());
        }
        Side probing = buildsLeft ? second : first;
        RowIndex table = new RowIndex(all, nullMatches, reading.memory);
        SimilarRows similar = proximity == null
                ? null
                : new SimilarRows(
                        table,
                        proximity.column(),
                        proximity.comparison().instantiate(frame.bindings()),
                        reading.memory);
        return new JoinProbe(this, frame, table, similar, buildsLeft, probing::next);
    }

    /** The right side, cut down to the left side's keys if an index can do that. */
    private Operator narrowed(Side whole) {
        for (int key = 0; key < nullMatches.size(); key++) {
            Optional<Function<Collection<Object>, Operator>> index = right.indexOn(key);
            if (index.isPresent() && !nullMatches.get(key)) {
                List<Object> values = new ArrayList<>();
                for (Batch batch : whole.buffered) {
                    for (int row = 0; row < batch.size(); row++) {
                        Optional.ofNullable(batch.column(key).get(row)).ifPresent(values::add);
                    }
                }
                return index.get().apply(values);
            }
        }
        return right;
    }

    /** An input, of which some has been read ahead. */
    private static final class Side {
        private final Batches source;
        private final Run.Allowance memory;
        private final Deque<Batch> buffered = new ArrayDeque<>();
        private int rows;
        private boolean ended;

        Side(Batches source, Run.Allowance memory) {
            this.source = source;
            this.memory = memory;
        }

        void readMore() {
            Batch batch = source.next();
            if (batch == null) {
                ended = true;
                return;
            }
            memory.take(Rows.bytes(batch, 0, batch.size()));
            // A filter leaves a few rows in arrays made for many.
            Batch packed = new Batch(batch.types(), batch.size());
            packed.addRows(batch, 0, batch.size());
            buffered.add(packed);
            rows += batch.size();
        }

        @Nullable
        Batch next() {
            return !buffered.isEmpty() ? buffered.remove() : ended ? null : source.next();
        }
    }
}
