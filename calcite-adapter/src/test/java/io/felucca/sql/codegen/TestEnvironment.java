package io.felucca.sql.codegen;

import io.felucca.spi.Environment;
import java.nio.file.Path;

/** Settings for tests: any path, and a small limit on values. */
public final class TestEnvironment implements Environment {
    @Override
    public Path resolve(String path) {
        return Path.of(path);
    }

    @Override
    public long maxValueBytes() {
        return 1 << 20;
    }

    @Override
    public long maxImagePixels() {
        return 1 << 20;
    }
}
