package io.felucca.media.ffmpeg;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The bytes of a media file, which FFmpeg sees through {@link Callbacks} and never by name. */
interface Storage {
    long size();

    /** Returns how many bytes it read: none at the end. */
    int read(long position, byte[] into, int length) throws IOException;

    default void close() {}

    /** A file in memory. Only one that began empty is written to. */
    final class Memory implements Storage {
        private byte[] bytes;
        private int size;

        Memory(byte[] bytes) {
            this.bytes = bytes;
            this.size = bytes.length;
        }

        @Override
        public long size() {
            return size;
        }

        @Override
        public int read(long position, byte[] into, int length) {
            if (position >= size) {
                return 0;
            }
            int count = (int) Math.min(length, size - position);
            System.arraycopy(bytes, (int) position, into, 0, count);
            return count;
        }

        void write(long position, byte[] from, int length) {
            int end = Math.toIntExact(position + length);
            if (end > bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.max(end, end + end / 2));
            }
            System.arraycopy(from, 0, bytes, (int) position, length);
            size = Math.max(size, end);
        }

        byte[] toArray() {
            return Arrays.copyOf(bytes, size);
        }
    }

    /** A file on disk, as far as it went when it was opened. */
    record Disk(RandomAccessFile file, long size) implements Storage {
        static Disk open(Path path) {
            if (!Files.isRegularFile(path)) {
                throw new FeluccaException(
                        SqlState.IO, Files.exists(path) ? "this is not a file" : "there is no such file");
            }
            try {
                long size = Files.size(path);
                return new Disk(new RandomAccessFile(path.toFile(), "r"), size);
            } catch (IOException e) {
                throw unreadable(e);
            }
        }

        @Override
        public int read(long position, byte[] into, int length) throws IOException {
            if (position >= size) {
                return 0;
            }
            file.seek(position);
            return Math.max(0, file.read(into, 0, (int) Math.min(length, size - position)));
        }

        @Override
        public void close() {
            try {
                file.close();
            } catch (IOException e) {
                throw unreadable(e);
            }
        }
    }

    static FeluccaException unreadable(IOException e) {
        return new FeluccaException(SqlState.IO, "the file cannot be read: " + e.getMessage(), e);
    }
}
