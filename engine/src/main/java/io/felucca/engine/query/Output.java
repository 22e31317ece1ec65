package io.felucca.engine.query;

import io.felucca.api.Batch;
import io.felucca.api.SqlState;
import io.felucca.engine.stream.DeadLetters;
import io.felucca.engine.stream.Sequence;
import io.felucca.engine.stream.Stream;
import io.felucca.runtime.flow.Dataflow;
import io.felucca.runtime.result.ResultBuffer;
import io.felucca.session.Warning;
import io.felucca.value.Texts;
import java.util.List;

/** Sends a query's changes to its reader, and the rows that it left out to the dead letters. Not thread-safe. */
final class Output implements Dataflow.Listener {
    private final long query;
    private final List<Stream> streams;
    private final Sequence sequence;
    private final ResultBuffer results;
    private final Warnings warnings;
    private long rows;
    private long divertedRows;

    Output(long query, List<Stream> streams, Sequence sequence, ResultBuffer results, Warnings warnings) {
        this.streams = streams;
        this.query = query;
        this.sequence = sequence;
        this.results = results;
        this.warnings = warnings;
    }

    @Override
    public void changes(Batch changes) {
        rows += changes.size();
        results.add(changes);
    }

    @Override
    public void diverted(Dataflow.Diverted diverted) {
        String row = diverted.row();
        String cause = diverted.cause().getMessage();
        String stream = diverted.stream() < 0
                ? null
                : streams.get(diverted.stream()).definition().name();
        DeadLetters.Reason reason = diverted.late() ? DeadLetters.Reason.LATE : DeadLetters.Reason.ERROR;
        long now = sequence.clock().millis();
        sequence.deadLetters().add(now, stream, query, reason, null, row, cause);
        if (divertedRows++ == 0) {
            warnings.add(new Warning(
                    SqlState.WARNING,
                    "query " + query + " is diverting rows to sys.dead_letters, and sys.queries counts them. The first"
                            + " was " + Texts.brief(row) + ": " + cause));
        }
    }

    long rows() {
        return rows;
    }

    long divertedRows() {
        return divertedRows;
    }
}
