package io.felucca.engine.stream;

import io.felucca.api.Batch;
import io.felucca.runtime.flow.Event;
import io.felucca.runtime.schedule.Inbox;

/** One query's hold on one live stream. */
public final class Subscription {
    /** A query, as a stream sees it. */
    public interface Subscriber {
        /** Called in the {@link Sequence}. The event holds about {@code bytes} of rows. */
        void deliver(Event event, long bytes);

        /** Where writers wait while the query is behind. */
        Inbox inbox();
    }

    private final Subscriber subscriber;
    private final int number;
    private long watermark;

    Subscription(Subscriber subscriber, int number, long watermark) {
        this.subscriber = subscriber;
        this.number = number;
        this.watermark = watermark;
    }

    /** The highest watermark that the query has been told. Read it in the {@link Sequence}. */
    public long watermark() {
        return watermark;
    }

    Inbox inbox() {
        return subscriber.inbox();
    }

    void released(Batch rows, long newWatermark, long bytes) {
        watermark = newWatermark;
        subscriber.deliver(new Event.Released(number, rows, newWatermark), bytes);
    }

    void idle() {
        subscriber.deliver(new Event.Idle(number), 0);
    }

    void ended() {
        subscriber.deliver(new Event.Ended(number), 0);
    }
}
