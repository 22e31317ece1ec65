package io.felucca.engine.query;

import io.felucca.api.FeluccaException;
import io.felucca.engine.setting.Setting;
import io.felucca.engine.setting.Settings;
import io.felucca.engine.stream.Sequence;
import io.felucca.engine.stream.SourcePass;
import io.felucca.engine.stream.Stream;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.flow.Dataflow;
import io.felucca.runtime.flow.Event;
import io.felucca.runtime.result.ResultBuffer;
import io.felucca.runtime.schedule.Inbox;
import io.felucca.runtime.time.WallClock;
import io.felucca.value.Texts;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Drives a dataflow: chooses its next event, from the inbox or from a source, and paces it by its reader. Not thread-safe.
 */
final class QueryRun {
    /** Why a slice stopped. */
    enum Stop {
        OUT_OF_TIME,
        NO_INPUT,
        READER_BEHIND,
        ENDED
    }

    private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final WallClock clock;
    private final List<Stream> streams;
    private final Intake intake;
    private final Inbox inbox;
    private final ResultBuffer results;
    private final Warnings warnings;
    private final boolean backpressure;
    private final Inputs inputs;
    private final Output output;
    private final WakeUps whenDue;
    private final WakeUps whenOutOfPatience;
    private @Nullable Dataflow flow;
    private long lastClock;
    private boolean advancing;
    private boolean fromSource;
    private Stop lastStop = Stop.OUT_OF_TIME;

    QueryRun(long id, QueryRequest request, Sequence sequence, Intake intake, ResultBuffer results, Runnable wake) {
        Settings settings = request.settings();
        this.clock = sequence.clock();
        this.streams = request.streams();
        this.intake = intake;
        this.inbox = intake.inbox();
        this.results = results;
        this.warnings = request.warnings();
        this.backpressure = settings.get(Setting.BACKPRESSURE);
        this.inputs = new Inputs(streams);
        this.output = new Output(id, streams, sequence, results, warnings);
        this.flow = new Dataflow(
                request.plan().plan(),
                new Bindings(request.arguments(), settings, request.probes()),
                settings.get(Setting.SKIP_ERRORS),
                settings.get(Setting.MAX_STATE),
                output);
        this.whenDue = new WakeUps(clock, wake);
        // How fast a reader is has nothing to do with the time of day, which a test may have stopped.
        this.whenOutOfPatience = new WakeUps(WallClock.system(), wake);
    }

    void openSources(QueryRequest request, long id) {
        inputs.openSources(request, id);
    }

    /** Makes the initial answer. */
    void start(Intake.Start start) {
        long[] watermarks =
                start.watermarks().stream().mapToLong(Long::longValue).toArray();
        inputs.start(watermarks);
        flow().start(watermarks, start.tableRows());
        while (flow().advance()) {
            results.checkBacklog();
        }
    }

    /**
     * Works for a few milliseconds.
     *
     * @param draining whether the query is to end once its inbox is empty, and so waits for nobody
     */
    Stop runSlice(boolean draining) {
        lastStop = work(draining);
        if (lastStop != Stop.ENDED) {
            watchWallClock();
        }
        return lastStop;
    }

    /** Lets go of the operators, without allocating anything. */
    void dropState() {
        lastClock = flow().clock();
        flow = null;
    }

    /** Closes the sources and sums up what they set aside. */
    void close() {
        whenDue.cancel();
        whenOutOfPatience.cancel();
        for (SourcePass pass : inputs.passes()) {
            warnings.addAll(pass.takeWarnings());
            pass.close();
        }
    }

    QueryStatus runningStatus() {
        lastClock = flow().clock();
        String waitingFor = switch (lastStop) {
            case READER_BEHIND ->
                results.isFull()
                        ? "its reader, which is "
                                + Texts.count(results.backlog().rows(), "row") + " behind"
                        : null;
            case NO_INPUT -> inbox.isEmpty() ? Waiting.describe(flow(), streams, inputs) : null;
            default -> null;
        };
        return status("running", waitingFor, flow().heldRows(), flow().stateBytes(), null);
    }

    QueryStatus finalStatus(@Nullable FeluccaException failure) {
        return status(failure == null ? "finished" : "failed", null, 0, 0, failure);
    }

    private QueryStatus status(
            String state, @Nullable String waitingFor, long held, long bytes, @Nullable FeluccaException failure) {
        long diverted = output.divertedRows()
                + inputs.passes().stream().mapToLong(SourcePass::divertedRows).sum();
        String error = failure == null ? null : failure.getMessage();
        return new QueryStatus(
                state, waitingFor, lastClock, inputs.rows(), output.rows(), diverted, held, bytes, error);
    }

    private Dataflow flow() {
        return Objects.requireNonNull(flow);
    }

    private Stop work(boolean draining) {
        long deadline = System.nanoTime() + SLICE_NANOS;
        while (true) {
            if (flow().hasEnded()) {
                return Stop.ENDED;
            }
            if (!advancing && !acceptNext(draining)) {
                return Stop.NO_INPUT;
            }
            if (results.isFull() && (isPaced(draining) || (!draining && waitsForBriskReader()))) {
                return Stop.READER_BEHIND;
            }
            advancing = advancing && flow().advance();
            if (results.isFull() && !isPaced(draining)) {
                results.checkBacklog();
            }
            if (System.nanoTime() - deadline > 0) {
                return Stop.OUT_OF_TIME;
            }
        }
    }

    /** Takes one event, or reads one chunk that may give none. False means that there is nothing to do. */
    private boolean acceptNext(boolean draining) {
        SourcePass lagging = inputs.hasSources() && !draining ? inputs.laggingSource() : null;
        // Released rows that wait for a source must not be joined by more: let it catch up first.
        boolean catchingUp = lagging != null && flow().heldRows() > 0 && inputs.isBehindLiveStream();
        Event event = catchingUp ? null : inbox.take();
        fromSource = event == null && lagging != null;
        if (event == null && lagging != null) {
            event = lagging.next();
            if (event instanceof Event.Ended) {
                warnings.addAll(lagging.takeWarnings());
            }
        }
        if (event != null) {
            inputs.note(event);
            flow().accept(event);
            advancing = true;
        }
        return event != null || fromSource;
    }

    /**
     * Whether the query waits for its reader for as long as that takes. A source can always wait. A writer waits only
     * with backpressure, and a FLUSH never does, since its thread may be the reader.
     */
    private boolean isPaced(boolean draining) {
        return !draining && !inbox.isAwaited() && (backpressure || (fromSource && inbox.isEmpty()));
    }

    private boolean waitsForBriskReader() {
        long millis = results.patienceMillis();
        if (millis > 0) {
            whenOutOfPatience.within(WallClock.system().millis(), millis);
        }
        return millis > 0;
    }

    /** On streams stamped on arrival, what is due happens with no input; so does a source's turn to be read. */
    private void watchWallClock() {
        long seen = inputs.wallClockWatermark();
        if (seen == Long.MAX_VALUE || lastStop == Stop.READER_BEHIND) {
            return;
        }
        long source = inputs.sourceWatermark();
        long due = Math.min(flow().nextDue(), source > seen ? source : Long.MAX_VALUE);
        if (due <= seen || due == Long.MAX_VALUE) {
            return;
        }
        long now = clock.millis();
        if (due <= now) {
            intake.followWallClock();
        } else {
            whenDue.within(now, due - now);
        }
    }
}
