package io.felucca.engine.query;

import io.felucca.engine.stream.FilterIndex;
import io.felucca.engine.stream.LiveStream;
import io.felucca.runtime.schedule.Scheduler;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** The predicate indexes of a database: one for each stream that some query filters. Guarded by the sequence. */
final class Indexes {
    private final Scheduler scheduler;
    private final BiConsumer<FilterIndex, Throwable> onFailure;
    private final Map<LiveStream, FilterIndex> byStream = new HashMap<>();

    Indexes(Scheduler scheduler, BiConsumer<FilterIndex, Throwable> onFailure) {
        this.onFailure = onFailure;
        this.scheduler = scheduler;
    }

    /** The index for a query to join at once. */
    FilterIndex open(LiveStream stream) {
        stream.requireOpen();
        return byStream.computeIfAbsent(stream, key -> new FilterIndex(stream, scheduler, onFailure));
    }

    /** Called when a query has left an index. */
    void left(FilterIndex index) {
        if (index.queries() == 0) {
            byStream.remove(index.stream());
            index.close();
        }
    }

    int queriesOn(LiveStream stream) {
        FilterIndex index = byStream.get(stream);
        return index == null ? 0 : index.queries();
    }

    List<FilterIndex> all() {
        return List.copyOf(byStream.values());
    }
}
