package io.felucca.media.face;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes something at its first use, and keeps it. After a failure, the next use tries again. */
final class Lazy<T> implements Supplier<T> {
    private final Supplier<T> maker;
    private @Nullable T made;

    Lazy(Supplier<T> maker) {
        this.maker = maker;
    }

    @Override
    public synchronized T get() {
        if (made == null) {
            made = maker.get();
        }
        return made;
    }
}
