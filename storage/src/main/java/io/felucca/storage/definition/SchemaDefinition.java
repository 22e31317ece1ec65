package io.felucca.storage.definition;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A schema of another database, attached under a name of ours.
 *
 * @param schema its name there, if not the default of a connection
 * @param refresh how often a table that a continuous query uses is read again
 */
public record SchemaDefinition(
        String name,
        String url,
        @Nullable String user,
        @Nullable String password,
        @Nullable String schema,
        Duration refresh) {
    /** Leaves out the password, and the URL, which may hold one. */
    @Override
    public String toString() {
        return "schema " + name;
    }
}
