package io.felucca.media.ffmpeg;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVIOInterruptCB;
import org.bytedeco.javacpp.Pointer;

/** Ends FFmpeg's wait for the network when a time has passed, or when the thread that waits is interrupted. */
public final class Patience {
    private static final AtomicLong NUMBERS = new AtomicLong();
    private static final Map<Long, Patience> WATCHING = new ConcurrentHashMap<>();

    private final long number = NUMBERS.incrementAndGet();
    private final Duration timeout;
    private volatile Thread waiter = Thread.currentThread();
    private volatile long since = System.nanoTime();

    /** Apart, so that it is made only once FFmpeg is loaded. */
    private static final class Callback extends AVIOInterruptCB.Callback_Pointer {
        static final Callback INSTANCE = new Callback();

        @Override
        public int call(Pointer token) {
            Patience patience = WATCHING.get(token.address());
            return patience == null || patience.isSpent() ? 1 : 0;
        }
    }

    public Patience(Duration timeout) {
        this.timeout = timeout;
    }

    /** Starts the time again, for the calling thread. */
    public void renew() {
        waiter = Thread.currentThread();
        since = System.nanoTime();
    }

    public boolean isSpent() {
        return waiter.isInterrupted() || System.nanoTime() - since > timeout.toNanos();
    }

    void watch(AVFormatContext context) {
        WATCHING.put(number, this);
        context.interrupt_callback().callback(Callback.INSTANCE).opaque(new Token(number));
    }

    void stopWatching() {
        WATCHING.remove(number);
    }
}
