package io.felucca.engine;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.value.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is. Two spellings of one place are equal.
 *
 * @param folder null in memory
 * @param outlivesConnections whether the database stays open with no connection to it
 */
record Location(String name, @Nullable Path folder, boolean outlivesConnections) {
    static final String MEMORY = "mem:";
    static final String FILE = "file:";

    /** A database in memory with no name is private to its connection. */
    static Location of(String text) {
        if (text.startsWith(MEMORY)) {
            boolean named = text.length() > MEMORY.length();
            return new Location(named ? text : UUID.randomUUID().toString(), null, named);
        }
        String path = text.substring(FILE.length());
        if (path.isBlank()) {
            throw new FeluccaException(
                    SqlState.CANNOT_CONNECT, "the URL needs a folder after file:, as in jdbc:felucca:file:./data");
        }
        try {
            return new Location(FILE, real(Path.of(path).toAbsolutePath()), false);
        } catch (InvalidPathException | IOException e) {
            throw new FeluccaException(
                    SqlState.CANNOT_CONNECT, "cannot open the folder " + Texts.quote(path) + ": " + e.getMessage(), e);
        }
    }

    /** The same before the folder is created as after. */
    private static Path real(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null || Files.exists(path)
                ? path.toRealPath()
                : real(parent).resolve(path.getFileName()).normalize();
    }
}
