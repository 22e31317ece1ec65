package io.felucca.runtime.window;

import io.felucca.api.Batch;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Round;
import java.io.Serializable;
import java.util.List;

/** What a session or UNTIL window makes of each partition's rows: it keeps them, or only their aggregates. */
public interface Gathering {
    /** A gathering as a plan holds it. */
    interface Spec extends Serializable {
        Gathering create(PartitionKeys keys, Bindings bindings);
    }

    /** Takes a round's input, and each row's partition. Both stay valid until {@link #endRound}. */
    void beginRound(Round round, Batch in, int[] partitions);

    /** Adds the next row of the input to its partition. */
    void add(int row);

    /** Reports all that a partition has gathered, and empties it. */
    void report(Round round, int partition, Round.Boundary report);

    /** The round's changes. */
    Batch endRound();

    long bytes();

    /** The state of these partitions, which are all that have rows. */
    List<Batch> save(int[] partitions);

    void restore(List<Batch> state);
}
