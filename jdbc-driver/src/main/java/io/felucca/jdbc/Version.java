package io.felucca.jdbc;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** The release, as the build wrote it into a resource. */
record Version(String text, int major, int minor) {
    static final Version CURRENT = read();

    private static Version read() {
        try (InputStream in = Objects.requireNonNull(Version.class.getResourceAsStream("version.txt"))) {
            String text = new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
            String[] parts = text.split("\\D", -1);
            return new Version(text, Integer.parseInt(parts[0]), Integer.parseInt(parts[1]));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
