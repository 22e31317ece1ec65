package io.felucca.engine.query;

import io.felucca.api.Batch;
import io.felucca.engine.stream.LiveStream;
import io.felucca.engine.stream.Stream;
import io.felucca.engine.stream.StreamDefinition;
import io.felucca.runtime.flow.Dataflow;
import io.felucca.value.Texts;
import io.felucca.value.TimeUnits;
import java.util.List;
import java.util.stream.Collectors;

/** Says why a query that has processed all its input is silent. */
final class Waiting {
    private Waiting() {}

    static String describe(Dataflow flow, List<Stream> streams, Inputs inputs) {
        if (streams.isEmpty()) {
            return "a change to its tables";
        }
        int slowest = flow.heldBackBy();
        if (slowest < 0) {
            String names = streams.stream().map(s -> s.definition().name()).collect(Collectors.joining(" or "));
            return "rows on " + names + ": every stream is idle or closed";
        }
        Stream stream = streams.get(slowest);
        StreamDefinition definition = stream.definition();
        long watermark = inputs.watermark(slowest);
        String name = definition.name();
        String position =
                watermark == Batch.NO_TIME ? "it has had no rows" : "its watermark is " + definition.show(watermark);
        if (flow.heldRows() > 0 && !definition.isStampedOnArrival()) {
            return "stream " + name + " to catch up: " + position + ", which holds back "
                    + Texts.count(flow.heldRows(), "row") + " of other streams."
                    + (definition.derived()
                            ? " It follows its query's clock."
                            : " Insert into it, ADVANCE or CLOSE it, or give it an idle_timeout.");
        }
        if (definition.derived()) {
            return "rows or time from the query of stream " + name + ": " + position;
        }
        long delayed = stream instanceof LiveStream live ? live.status().heldRows() : 0;
        if (delayed > 0) {
            return "the watermark of " + name + " to rise: " + position + ", and its delay of "
                    + TimeUnits.describe(definition.delayMillis()) + " holds back "
                    + Texts.count(delayed, "row") + ". A later row, ADVANCE or CLOSE releases them.";
        }
        if (flow.nextDue() == Long.MAX_VALUE) {
            return "rows on " + name + (definition.isStampedOnArrival() ? "" : ": " + position);
        }
        String due = definition.show(flow.nextDue()) + ", when a window is next due";
        return definition.isStampedOnArrival()
                ? "rows on " + name + ", or the wall clock to reach " + due
                : "rows on " + name + ", or its watermark to reach " + due + ": " + position;
    }
}
