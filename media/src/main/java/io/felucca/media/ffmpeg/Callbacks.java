package io.felucca.media.ffmpeg;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.Read_packet_Pointer_BytePointer_int;
import org.bytedeco.ffmpeg.avformat.Seek_Pointer_long_int;
import org.bytedeco.ffmpeg.avformat.Write_packet_Pointer_BytePointer_int;
import org.bytedeco.ffmpeg.global.avformat;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;

/**
 * FFmpeg's way to a {@link Storage}. JavaCPP allows only a few instances of a callback, so there is one of each, which
 * finds its storage by a {@link Token}. No exception may leave a callback.
 */
final class Callbacks implements AutoCloseable {
    private static final int BUFFER_BYTES = 32 << 10;
    private static final int SEEK_SET = 0;
    private static final AtomicLong NUMBERS = new AtomicLong();
    private static final Map<Long, Callbacks> OPEN = new ConcurrentHashMap<>();

    private static final Read_packet_Pointer_BytePointer_int READ = new Read_packet_Pointer_BytePointer_int() {
        @Override
        public int call(Pointer token, BytePointer buffer, int length) {
            return of(token).read(buffer, length);
        }
    };

    private static final Write_packet_Pointer_BytePointer_int WRITE = new Write_packet_Pointer_BytePointer_int() {
        @Override
        public int call(Pointer token, BytePointer buffer, int length) {
            return of(token).write(buffer, length);
        }
    };

    private static final Seek_Pointer_long_int SEEK = new Seek_Pointer_long_int() {
        @Override
        public long call(Pointer token, long offset, int whence) {
            return of(token).seek(offset, whence);
        }
    };

    private final long number = NUMBERS.incrementAndGet();
    private final byte[] transfer = new byte[BUFFER_BYTES];
    private final Storage storage;
    private final AVIOContext context;
    private long position;

    Callbacks(Storage storage, boolean writing) {
        this.storage = storage;
        BytePointer buffer = new BytePointer(avutil.av_malloc(BUFFER_BYTES));
        this.context = avformat.avio_alloc_context(
                buffer, BUFFER_BYTES, writing ? 1 : 0, new Token(number), READ, writing ? WRITE : null, SEEK);
        OPEN.put(number, this);
    }

    AVIOContext context() {
        return context;
    }

    private static Callbacks of(Pointer token) {
        return Objects.requireNonNull(OPEN.get(token.address()));
    }

    private int read(BytePointer buffer, int length) {
        try {
            int count = storage.read(position, transfer, Math.min(length, BUFFER_BYTES));
            buffer.put(transfer, 0, count);
            position += count;
            return count == 0 ? avutil.AVERROR_EOF : count;
        } catch (IOException e) {
            return avutil.AVERROR_EIO();
        }
    }

    private int write(BytePointer buffer, int length) {
        try {
            buffer.get(transfer, 0, length);
            ((Storage.Memory) storage).write(position, transfer, length);
            position += length;
            return length;
        } catch (ArithmeticException | OutOfMemoryError e) {
            return avutil.AVERROR_ENOMEM();
        }
    }

    private long seek(long offset, int whence) {
        if ((whence & avformat.AVSEEK_SIZE) != 0) {
            return storage.size();
        } else if ((whence & ~avformat.AVSEEK_FORCE) != SEEK_SET || offset < 0) {
            return avutil.AVERROR_EINVAL();
        }
        position = offset;
        return position;
    }

    @Override
    public void close() {
        OPEN.remove(number);
        avutil.av_free(context.buffer());
        avformat.avio_context_free(context);
        storage.close();
    }
}
