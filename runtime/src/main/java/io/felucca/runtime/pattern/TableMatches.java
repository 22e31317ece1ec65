package io.felucca.runtime.pattern;

import io.felucca.api.Batch;
import io.felucca.runtime.code.Bindings;
import io.felucca.value.Footprint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Finds a pattern among rows that are all known before the first match is wanted, as a finite query's are. */
public final class TableMatches {
    private final Recognition spec;
    private final Recognizer recognizer;
    private final LongConsumer memory;
    private final Runnable progress;
    private final Map<List<@Nullable Object>, List<InputRow>> partitions = new LinkedHashMap<>();
    private long serial;

    /**
     * Starts with no rows.
     *
     * @param memory is told of the bytes that rows and results come to hold, and may throw
     * @param progress is called as work goes on, and may throw
     */
    public TableMatches(Recognition spec, Bindings bindings, LongConsumer memory, Runnable progress) {
        this.spec = spec;
        this.recognizer = new Recognizer(spec, bindings);
        this.memory = memory;
        this.progress = progress;
    }

    public void add(Batch rows) {
        for (int i = 0; i < rows.size(); i++) {
            InputRow row = new InputRow(spec, rows, i, serial++);
            memory.accept(row.bytes);
            partitions
                    .computeIfAbsent(InputRow.key(spec, row.values), key -> new ArrayList<>())
                    .add(row);
        }
    }

    /** The results of the next partition, of which there may be none; or null after the last. */
    public @Nullable Batch next() {
        if (partitions.isEmpty()) {
            return null;
        }
        List<InputRow> rows = Objects.requireNonNull(
                partitions.remove(partitions.keySet().iterator().next()));
        rows.sort(InputRow.order(spec));
        Batch out = new Batch(spec.output(), 0);
        recognizer.matchAll(rows, new Recognizer.Output() {
            @Override
            public void row(@Nullable Object[] values) {
                int row = out.addRow();
                InputRow.write(values, out, row);
                memory.accept((long) Long.BYTES * values.length + Footprint.objects(out, row, row + 1));
            }

            @Override
            public void failed(InputRow row, RuntimeException cause) {
                throw cause;
            }

            @Override
            public void progress() {
                progress.run();
            }
        });
        return out;
    }
}
