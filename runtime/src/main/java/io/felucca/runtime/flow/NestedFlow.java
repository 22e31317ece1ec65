package io.felucca.runtime.flow;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.value.Footprint;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A subquery that is read as a stream. It runs as a dataflow of its own, whose changes become the rows of a lane in the
 * outer one, and whose clock becomes that lane's watermark. So each row is a step of its own there.
 *
 * <pre>
 * SUM(v), tumbling by 10:   in    5@1  4@9  3@15            end
 *                           lane            9@9, watermark 15    3@19, watermark 20
 * </pre>
 */
final class NestedFlow implements Dataflow.Listener {
    /** The state, apart from the lane's. */
    record Saved(Dataflow.Snapshot flow, List<Batch> untimed) {}

    private final Stamp stamp;
    private final Lane lane;
    private final Dataflow.Listener outer;
    private final Dataflow flow;

    /** Rows that were reported before there was a clock. They take its first time. */
    private final List<Batch> untimed = new ArrayList<>();

    private long order;
    private @Nullable FeluccaException failure;

    NestedFlow(Stamp stamp, Lane lane, Dataflow.Listener outer, Function<Dataflow.Listener, Dataflow> newFlow) {
        this.stamp = stamp;
        this.lane = lane;
        this.outer = outer;
        this.flow = newFlow.apply(this);
    }

    Dataflow flow() {
        return flow;
    }

    Stamp stamp() {
        return stamp;
    }

    /** Why the subquery failed, if it did. The rows before that are in the lane. */
    @Nullable
    FeluccaException failure() {
        return failure;
    }

    void start(long[] watermarks, List<Batch> tableRows) {
        flow.start(watermarks, tableRows);
        lane.watermark = stamp.watermark(flow.nextTime());
    }

    /** Takes an event. The rows that it causes have its place in the outer flow's order. */
    void accept(Event event, long eventOrder) {
        if (!flow.hasEnded()) {
            order = eventOrder;
            flow.accept(event);
            lane.idle &= flow.heldBackBy() < 0;
        }
    }

    /** Runs one round, and returns false if neither the subquery nor its lane changed. */
    boolean advance() {
        if (lane.ended || failure != null) {
            return false;
        }
        if (!untimed.isEmpty() && flow.nextTime() != Batch.NO_TIME) {
            lane.watermark = flow.nextTime();
            untimed.forEach(this::release);
            untimed.clear();
        }
        boolean worked = true;
        try {
            worked = flow.advance();
        } catch (FeluccaException e) {
            failure = e;
        }
        lane.ended = flow.hasEnded() && failure == null;
        long clock = flow.reportedUpTo();
        lane.watermark = Math.max(lane.watermark, lane.ended ? clock : stamp.watermark(clock));
        boolean fellIdle = !worked && !lane.idle && flow.heldBackBy() < 0;
        lane.idle |= fellIdle;
        return worked || fellIdle || lane.ended;
    }

    @Override
    public void changes(Batch changes) {
        if (changes.times()[0] == Batch.NO_TIME) {
            untimed.add(changes);
            return;
        }
        long[] times = changes.times();
        for (int row = 0; row < changes.size(); row++) {
            times[row] = stamp.rowTime(times[row]);
        }
        release(changes);
    }

    /** An initial answer is stamped with the first watermark, even if its windows exclude their boundary. */
    private void release(Batch rows) {
        long[] times = rows.times();
        for (int row = 0; row < rows.size() && times[row] < lane.watermark; row++) {
            times[row] = lane.watermark;
        }
        lane.watermark = times[rows.size() - 1];
        lane.add(rows, order);
    }

    @Override
    public void diverted(Dataflow.Diverted row) {
        outer.diverted(row);
    }

    long stateBytes() {
        return flow.stateBytes() + untimed.stream().mapToLong(Footprint::of).sum();
    }

    Saved save() {
        return new Saved(flow.save(), copy(untimed));
    }

    void restore(Saved saved) {
        flow.restore(saved.flow());
        untimed.addAll(copy(saved.untimed()));
    }

    private static List<Batch> copy(List<Batch> changes) {
        return changes.stream().map(each -> each.copyOfChanges(each.size())).toList();
    }
}
