package io.felucca.media.opencv;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.Supplier;

/** Lends out copies of something that serves one thread at a time. There are as many as were ever in use at once. */
final class Pool<T> {
    private final Supplier<T> maker;
    private final Deque<T> idle = new ConcurrentLinkedDeque<>();

    Pool(Supplier<T> maker) {
        this.maker = maker;
    }

    /** A copy whose job fails is not lent again, as its state is unknown. */
    <R> R use(Function<T, R> job) {
        T copy = idle.pollFirst();
        if (copy == null) {
            NativeLibrary.load();
            copy = maker.get();
        }
        R result = job.apply(copy);
        idle.addFirst(copy);
        return result;
    }
}
