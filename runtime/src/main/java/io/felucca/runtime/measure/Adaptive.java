package io.felucca.runtime.measure;

import org.jspecify.annotations.Nullable;

/** An operator, or a part of one, that may order its work by what it measures. The order never shows in its output. */
public interface Adaptive {
    /** Null if this one has no choice of order. */
    @Nullable
    Adaptation adaptation();

    /** The adaptation of something that may not be adaptive. */
    static @Nullable Adaptation of(@Nullable Object part) {
        return part instanceof Adaptive adaptive ? adaptive.adaptation() : null;
    }
}
