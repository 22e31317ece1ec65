package io.felucca.runtime.route;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.flow.Event;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.schedule.Recipient;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * How far a router has got in its stream, and how much of that each member has been told. A member is either busy with
 * what it was handed, or at rest with nothing due up to the watermark. So only the busy ones can owe any output. Safe
 * for many threads.
 */
final class Roster {
    /** A member's place. The roster's lock guards what changes. */
    static final class Seat {
        final long number;
        final Recipient recipient;
        final Map<Integer, ValueSet> tests;

        private long watermark;
        private boolean idle;

        /** It has been handed, or has skipped, every row before this one. */
        private long offset;

        private long skippedRows;
        private long copiedBytes;
        private long due = Operator.NEVER;
        private boolean gone;

        Seat(long number, Recipient recipient, Map<Integer, ValueSet> tests) {
            this.number = number;
            this.recipient = recipient;
            this.tests = tests;
        }
    }

    private final Batch nothing;
    private final Set<Seat> busy = new LinkedHashSet<>();
    private final TreeSet<Seat> alarms =
            new TreeSet<>(Comparator.comparingLong((Seat seat) -> seat.due).thenComparingLong(seat -> seat.number));

    /** The members whose inboxes were full when last seen. */
    private final Set<Seat> crowded = ConcurrentHashMap.newKeySet();

    /** The members, until the stream has a watermark. */
    private final Set<Seat> clockless = new LinkedHashSet<>();

    private long watermark = Batch.NO_TIME;
    private boolean idle;
    private long offset;
    private long copiedBytes;

    Roster(List<Type> types) {
        nothing = new Batch(types, 0);
    }

    /** Takes up the stream where it stands, with a member that knows as much. */
    synchronized void add(Seat seat, long streamWatermark, boolean streamIdle) {
        watermark = streamWatermark;
        idle = streamIdle;
        seat.watermark = watermark;
        seat.idle = idle;
        seat.offset = offset;
        if (hasClock()) {
            clockless.clear();
        } else {
            clockless.add(seat);
        }
        handed(seat);
    }

    synchronized void remove(Seat seat) {
        catchUp(seat);
        seat.gone = true;
        release(seat);
        alarms.remove(seat);
        crowded.remove(seat);
        clockless.remove(seat);
    }

    synchronized boolean hasClock() {
        return watermark != Batch.NO_TIME;
    }

    /** Gives every member the stream's first event, at whose time all that is overdue happens. */
    synchronized void startClocks(Event.Released first) {
        for (Seat seat : clockless) {
            seat.offset += first.rows().size();
            seat.watermark = first.watermark();
            seat.idle = false;
            send(seat, first, 0);
        }
        pass(first);
        if (hasClock()) {
            clockless.clear();
        }
    }

    /**
     * Hands a member its part of the chunk that is being routed.
     *
     * @param copied whether the part is a copy, rather than the chunk itself
     */
    synchronized void hand(Seat seat, Event.Released part, long bytes, boolean copied, int chunkRows) {
        // What is due at the time that the stream has already reached is not part of this row's step.
        if (part.rows().times()[0] == watermark) {
            catchUp(seat);
        }
        seat.skippedRows += offset + chunkRows - seat.offset - part.rows().size();
        seat.offset = offset + chunkRows;
        seat.watermark = part.watermark();
        seat.idle = false;
        seat.copiedBytes += copied ? bytes : 0;
        copiedBytes += copied ? bytes : 0;
        send(seat, part, bytes);
    }

    /** Moves past a chunk whose parts have all been handed out, and wakes the members for which something is due. */
    synchronized void pass(Event.Released chunk) {
        offset += chunk.rows().size();
        watermark = chunk.watermark();
        idle = false;
        while (!alarms.isEmpty() && alarms.first().due <= watermark) {
            Seat seat = alarms.first();
            setAlarm(seat, Operator.NEVER);
            catchUp(seat);
        }
    }

    synchronized void fallIdle() {
        idle = true;
    }

    synchronized void send(Seat seat, Event event, long bytes) {
        seat.recipient.deliver(event, bytes);
        handed(seat);
    }

    /** Tells a member how far the stream has got, if it does not know. */
    synchronized void catchUp(Seat seat) {
        news(seat).forEach(event -> send(seat, event, 0));
    }

    /** Catches the busy members up, and returns them. */
    synchronized List<Seat> catchUpBusy() {
        List<Seat> seats = new ArrayList<>(busy);
        seats.forEach(this::catchUp);
        return seats;
    }

    /** Called by a member that has run out of input. */
    synchronized void rest(Seat seat, long due) {
        if (seat.gone || !seat.recipient.inbox().isEmpty()) {
            return;
        }
        if (due <= watermark && seat.watermark < watermark) {
            catchUp(seat);
        } else {
            release(seat);
            setAlarm(seat, due);
        }
    }

    /** What a member has not been told, which it is now taken to know; or nothing, unless it is at rest. */
    synchronized List<Event> newsAtRest(Seat seat, long due) {
        return due > watermark && seat.recipient.inbox().isEmpty() ? news(seat) : List.of();
    }

    synchronized long skippedRows(Seat seat) {
        return seat.skippedRows + (seat.gone ? 0 : Math.max(0, offset - seat.offset));
    }

    /** The bytes of the copies that busy members may still hold. */
    synchronized long copiedBytes() {
        return copiedBytes;
    }

    /** The members whose inboxes are full. It takes no lock while there are none. */
    List<Recipient> crowded() {
        if (crowded.isEmpty()) {
            return List.of();
        }
        synchronized (this) {
            crowded.removeIf(seat -> !seat.recipient.isFull());
            return crowded.stream().map(seat -> seat.recipient).toList();
        }
    }

    private List<Event> news(Seat seat) {
        if (seat.gone || seat.offset > offset || seat.watermark > watermark) {
            return List.of();
        }
        seat.skippedRows += offset - seat.offset;
        seat.offset = offset;
        if (seat.watermark == watermark && seat.idle == idle) {
            return List.of();
        }
        seat.watermark = watermark;
        seat.idle = idle;
        Event released = new Event.Released(0, nothing, watermark);
        return idle ? List.of(released, new Event.Idle(0)) : List.of(released);
    }

    private void handed(Seat seat) {
        busy.add(seat);
        if (seat.recipient.isFull()) {
            crowded.add(seat);
        }
    }

    private void release(Seat seat) {
        busy.remove(seat);
        copiedBytes -= seat.copiedBytes;
        seat.copiedBytes = 0;
    }

    private void setAlarm(Seat seat, long due) {
        if (seat.due != due) {
            alarms.remove(seat);
            seat.due = due;
            if (due != Operator.NEVER) {
                alarms.add(seat);
            }
        }
    }
}
