package io.felucca.engine.query;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.engine.stream.Sequence;
import io.felucca.runtime.schedule.Inbox;
import io.felucca.runtime.schedule.Scheduler;
import io.felucca.session.Cancellation;
import io.felucca.session.Cursor;
import io.felucca.session.Relation;
import io.felucca.session.Warning;
import io.felucca.storage.Mirror;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A database's continuous queries, from their start until their cursors close. */
public final class Queries {
    private final Sequence sequence;

    /** At least two threads, so that one slow round does not stop every query. */
    private final Scheduler scheduler =
            new Scheduler(Math.max(2, Runtime.getRuntime().availableProcessors()));

    private final AtomicLong ids = new AtomicLong();

    /** Guarded by the sequence. */
    private final Set<ContinuousQuery> open = new LinkedHashSet<>();

    public Queries(Sequence sequence) {
        this.sequence = sequence;
    }

    /** Starts a query, which sees every event from now on. */
    public ContinuousQuery start(QueryRequest request, Consumer<Cursor> onClose) {
        ContinuousQuery query = new ContinuousQuery(ids.incrementAndGet(), request, sequence, scheduler, closed -> {
            synchronized (sequence) {
                open.remove(closed);
            }
            onClose.accept(closed);
        });
        query.start(request, sequence, () -> open.add(query));
        return query;
    }

    public List<ContinuousQuery> list() {
        synchronized (sequence) {
            return List.copyOf(open);
        }
    }

    /** The queries that read such a relation, and that have input still to come. */
    public List<ContinuousQuery> reading(Predicate<Relation> wanted) {
        synchronized (sequence) {
            return open.stream()
                    .filter(query -> query.intake().isListening()
                            && query.relations().stream().anyMatch(wanted))
                    .toList();
        }
    }

    /** Hands a commit to the queries on its tables, and returns their inboxes. The caller is in the sequence. */
    public List<Inbox> deliver(Map<Mirror, Batch> changes) {
        List<Inbox> inboxes = new ArrayList<>();
        if (!changes.isEmpty()) {
            for (ContinuousQuery query : open) {
                if (query.intake().deliverCommit(changes)) {
                    inboxes.add(query.intake().inbox());
                }
            }
        }
        return inboxes;
    }

    /** Tells the queries on an outside table that it could not be read again. */
    public void warnOfStaleRows(Mirror mirror, FeluccaException cause) {
        Warning warning = new Warning(
                SqlState.WARNING,
                "table " + mirror.relation().displayName() + " could not be refreshed, and the query goes on with its"
                        + " last rows: " + cause.getMessage());
        list().stream().filter(query -> query.intake().reads(mirror)).forEach(query -> query.warn(warning));
    }

    /** Returns once every query has processed all that was released before the call. */
    public void flush(Cancellation cancellation) {
        List<ContinuousQuery> queries = list();
        long[] marks = new long[queries.size()];
        for (int i = 0; i < marks.length; i++) {
            Intake intake = queries.get(i).intake();
            intake.followWallClock();
            marks[i] = intake.inbox().mark();
            if (marks[i] != Inbox.REACHED) {
                queries.get(i).wake();
            }
        }
        for (int i = 0; i < marks.length; i++) {
            queries.get(i).intake().inbox().awaitProcessed(marks[i], cancellation::check);
        }
    }
}
