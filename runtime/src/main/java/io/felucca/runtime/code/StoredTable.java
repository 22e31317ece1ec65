package io.felucca.runtime.code;

import io.felucca.api.Batch;
import java.util.List;

/** A table that is too large to keep in memory, which lookups read from its store by key. */
public interface StoredTable {
    /** Adds to {@code out} these columns of the rows that now have this key. No part of the key is NULL. */
    void fetch(List<Integer> keyColumns, List<Object> key, List<Integer> columns, Batch out);

    /** A number that changes when rows fetched earlier may no longer be used. */
    long version();

    /** About how much of the table a query may keep. */
    long cacheBytes();
}
