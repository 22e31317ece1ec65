package io.felucca.sql.finite;

import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.scan.Batches;
import io.felucca.session.Cancellation;
import io.felucca.spi.Environment;

/** A planned finite query. It never changes, so any number of threads may run it, any number of times. */
public interface FiniteQuery {
    /**
     * What one run needs.
     *
     * @param now the value of {@code NOW()}: when the statement began, in epoch milliseconds
     * @param maxStateBytes the most that the run's sorts and hash tables may hold together
     */
    record Context(Bindings bindings, RelationReader reader, Cancellation cancellation, long now, long maxStateBytes) {}

    /** Starts a run, which does its work as its batches are asked for. No batch is empty. The caller closes it. */
    Batches run(Context context);

    /** The plan as {@code EXPLAIN} shows it: an operator on each line, above its inputs. */
    String explanation(Environment environment, boolean approximate);

    /** Runs to the end, and returns the plan with what each operator did. */
    String analyze(Context context);

    /** The generated source, as {@code EXPLAIN CODE} shows it. */
    String code();
}
