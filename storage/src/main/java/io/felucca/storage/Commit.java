package io.felucca.storage;

import io.felucca.api.Batch;
import java.util.Map;

/** Changes to tables that are ready, and wait only for their place in the database's one order. */
public interface Commit {
    /**
     * Makes the changes durable and visible. It waits for no other transaction. If it throws, nothing has changed.
     *
     * @return for each mirror that changed, its net deletes and then its inserts, with {@link Batch#ops()}
     */
    Map<Mirror, Batch> complete();
}
