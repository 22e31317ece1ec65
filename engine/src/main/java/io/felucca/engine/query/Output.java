package io.felucca.engine.query;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.engine.stream.DeadLetters;
import io.felucca.engine.stream.Sequence;
import io.felucca.runtime.flow.Dataflow;
import io.felucca.runtime.result.ResultBuffer;
import io.felucca.session.Warning;

/** Sends a query's changes to its reader, and the rows that it left out to the dead letters. Not thread-safe. */
final class Output implements Dataflow.Listener {
    private final long query;
    private final Sequence sequence;
    private final ResultBuffer results;
    private final Warnings warnings;
    private long rows;
    private long divertedRows;

    Output(long query, Sequence sequence, ResultBuffer results, Warnings warnings) {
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
    public void diverted(String row, FeluccaException cause) {
        long now = sequence.clock().millis();
        sequence.deadLetters().add(now, null, query, DeadLetters.Reason.ERROR, null, row, cause.getMessage());
        if (divertedRows++ == 0) {
            warnings.add(new Warning(
                    SqlState.WARNING,
                    "query " + query + " is diverting rows to sys.dead_letters, and sys.queries counts them. The first"
                            + " was " + row + ": " + cause.getMessage()));
        }
    }

    long rows() {
        return rows;
    }

    long divertedRows() {
        return divertedRows;
    }
}
