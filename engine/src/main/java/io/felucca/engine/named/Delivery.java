package io.felucca.engine.named;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.engine.query.Destination;
import io.felucca.engine.query.Queries;
import io.felucca.engine.setting.Setting;
import io.felucca.engine.stream.LiveStream;
import io.felucca.engine.stream.Stream;
import io.felucca.runtime.schedule.Inbox;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The destination of one run of a named query. It hands changes to a {@link Target} in batches, keeps them back until
 * the run that this one replaces has ended, and paces the query by those that read the target.
 */
final class Delivery implements Destination, Target.Feedback {
    /** What a run does with its initial answer. */
    enum Opening {
        WRITE,
        /** An earlier run wrote it, and writing it again would repeat rows. */
        DROP,
        /** The target has the last run's answer, which stays until there is new input. */
        AWAIT_INPUT
    }

    private static final int BATCH_ROWS = 4096;
    private static final long ROOM_RETRY_MILLIS = 2;
    private static final long OBSTACLE_RETRY_MILLIS = 20;

    private final Target target;
    private final List<Stream> inputs;
    private final Queries queries;

    private final Consumer<Delivery> onEnd;
    private final Set<Inbox> readers = new HashSet<>();

    private @Nullable Delivery predecessor;
    private volatile Opening opening;
    private boolean started;

    private int unwritten;
    private @Nullable String obstacle;

    private volatile @Nullable Producer producer;
    private volatile @Nullable Delivery successor;
    private volatile @Nullable FeluccaException failure;
    private volatile boolean abandoned;
    private volatile boolean ended;

    /** Whether the predecessor had failed before this run was made, and so is no reason for this one to fail. */
    private final boolean afterFailure;

    /** {@code onEnd} is called unless the run was abandoned, or never started. */
    Delivery(
            Target target,
            Opening opening,
            List<Stream> inputs,
            @Nullable Delivery predecessor,
            Queries queries,
            Consumer<Delivery> onEnd) {
        this.target = target;
        this.opening = opening;
        this.inputs = inputs;
        this.predecessor = predecessor;
        this.afterFailure = predecessor != null && predecessor.failure != null;
        this.queries = queries;

        this.onEnd = onEnd;
        if (predecessor != null) {
            predecessor.successor = this;
        }
    }

    /** Whether the target still has the answer from before the database closed. */
    boolean awaitsInput() {
        return opening == Opening.AWAIT_INPUT;
    }

    boolean hasEnded() {
        return ended;
    }

    @Nullable
    FeluccaException failure() {
        return failure;
    }

    /** Says that the query is about to be closed from outside, which its target is not to take for its end. */
    void abandon() {
        abandoned = true;
    }

    @Override
    public void open(Producer producer) {
        this.producer = producer;
    }

    @Override
    public boolean needsSteps() {
        return target.needsSteps();
    }

    @Override
    public boolean followsClock() {
        return target.followsClock() || opening == Opening.AWAIT_INPUT;
    }

    @Override
    public void clockReached(long time) {
        target.clockReached(time);
    }

    @Override
    public void add(Batch changes) {
        if (started) {
            opening = Opening.WRITE;
        }
        if (opening != Opening.DROP) {
            unwritten += changes.size();
            target.add(changes, this);
        }
    }

    @Override
    public boolean hasRoom(Urgency urgency) {
        if (started && unwritten >= BATCH_ROWS) {
            producer().wake();
            return false;
        }
        readers.removeIf(inbox -> !inbox.isFull());
        if (readers.isEmpty() && target.hasRoom()) {
            return true;
        }
        if (urgency == Urgency.HIGH) {
            queries.hurry();
        }
        obstacle = "the queries that read what it writes, which are behind";
        producer().wakeWithin(ROOM_RETRY_MILLIS);
        return false;
    }

    @Override
    public boolean deliver(Progress progress) {
        started = true;
        if (!hasTakenOver()) {
            obstacle = "the query that it replaces to finish its input";
            return false;
        } else if (opening == Opening.AWAIT_INPUT && inputs.stream().allMatch(Delivery::isUntouched)) {
            unwritten = 0;
            return true;
        }
        opening = Opening.WRITE;
        String inTheWay = target.write(progress, this);
        if (inTheWay != null) {
            obstacle = inTheWay;
            producer().wakeWithin(OBSTACLE_RETRY_MILLIS);
            return false;
        }
        unwritten = 0;
        return true;
    }

    private static boolean isUntouched(Stream input) {
        LiveStream.Status status = ((LiveStream) input).status();
        return status.rows() == 0 && (input.followsWallClock() || status.watermark() == Batch.NO_TIME);
    }

    private boolean hasTakenOver() {
        Delivery last = predecessor;
        if (last == null) {
            return true;
        } else if (!last.ended) {
            return false;
        }
        FeluccaException cause = last.failure;
        if (cause != null && !afterFailure) {
            throw cause.at("before it was replaced");
        }
        target.follow(last.target);
        predecessor = null;
        return true;
    }

    @Override
    public @Nullable String obstacle() {
        return obstacle;
    }

    @Override
    public void finish(@Nullable FeluccaException cause) {
        boolean ofItself = started && !abandoned;
        failure = cause;
        try {
            if (ofItself && cause != null && unwritten > 0 && predecessor == null) {
                writeLastChanges();
            }
            if (ofItself) {
                target.end(cause);
                onEnd.accept(this);
            }
        } catch (RuntimeException e) {
            System.getLogger(Delivery.class.getName())
                    .log(System.Logger.Level.WARNING, "the end of a named query could not be recorded", e);
        } finally {
            ended = true;
            Delivery next = successor;
            if (next != null && next.producer != null) {
                next.producer().wake();
            }
        }
    }

    /** The changes before a failing step are part of the result. */
    private void writeLastChanges() {
        try {
            target.write(new Progress(Batch.NO_TIME, Long.MAX_VALUE, false), this);
        } catch (RuntimeException ignored) {
            // The query has failed already, most likely for this same reason.
        }
    }

    @Override
    public void reject(String row, FeluccaException cause) {
        producer().reject(row, cause);
    }

    @Override
    public boolean skipsErrors() {
        return producer().settings().get(Setting.SKIP_ERRORS);
    }

    @Override
    public long maxState() {
        return producer().settings().get(Setting.MAX_STATE);
    }

    @Override
    public void filled(List<Inbox> inboxes) {
        inboxes.stream().filter(Inbox::isFull).forEach(readers::add);
    }

    private Producer producer() {
        return Objects.requireNonNull(producer);
    }
}
