package io.felucca.cli.print;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Blocks of text that wait in a temporary file, which does not outlive the process. */
final class Spool {
    private final FileChannel file;
    private final List<Integer> lengths = new ArrayList<>();

    Spool() {
        try {
            file = FileChannel.open(Files.createTempFile("felucca-", ".out"), READ, WRITE, DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void add(String block) {
        byte[] bytes = block.getBytes(StandardCharsets.UTF_8);
        try {
            Channels.newOutputStream(file).write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        lengths.add(bytes.length);
    }

    /** Gives back every block, and deletes the file. */
    void drainTo(Consumer<String> out) {
        try (InputStream in = Channels.newInputStream(file.position(0))) {
            for (int length : lengths) {
                out.accept(new String(in.readNBytes(length), StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
