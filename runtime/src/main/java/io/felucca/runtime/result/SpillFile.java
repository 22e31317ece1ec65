package io.felucca.runtime.result;

import io.felucca.api.Batch;
import io.felucca.value.BatchCodec;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A temporary file of batches, read in the order they were written. Only its owner can open it, and where the system
 * allows it has no name, so that not even a crash leaves it behind. It is not a channel, since interrupting a reader
 * would close that. Not thread-safe.
 */
final class SpillFile implements AutoCloseable {
    private static final int BUFFER_BYTES = 16 << 10;

    private final Path path;
    private final RandomAccessFile file;
    private final boolean named;
    private final DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new Appender(), BUFFER_BYTES));
    private final DataInputStream in = new DataInputStream(new BufferedInputStream(new Follower(), BUFFER_BYTES));
    private long writePosition;
    private long readPosition;
    private int unread;

    SpillFile() throws IOException {
        path = Files.createTempFile("felucca-result-", ".spill");
        try {
            file = new RandomAccessFile(path.toFile(), "rw");
        } finally {
            named = !path.toFile().delete();
        }
    }

    long length() {
        return writePosition;
    }

    boolean isDrained() {
        return unread == 0;
    }

    void write(Batch changes) throws IOException {
        BatchCodec.write(changes, out);
        out.flush();
        unread++;
    }

    Batch read() throws IOException {
        unread--;
        return BatchCodec.read(in);
    }

    @Override
    public void close() throws IOException {
        file.close();
        if (named) {
            Files.deleteIfExists(path);
        }
    }

    private final class Appender extends OutputStream {
        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            file.seek(writePosition);
            file.write(bytes, offset, length);
            writePosition += length;
        }
    }

    private final class Follower extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            file.seek(readPosition);
            int count = file.read(bytes, offset, length);
            readPosition += Math.max(count, 0);
            return count;
        }
    }
}
