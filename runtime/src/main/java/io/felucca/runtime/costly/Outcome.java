package io.felucca.runtime.costly;

import io.felucca.api.FeluccaException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What came of a call. */
sealed interface Outcome {
    /** About how much heap it holds. */
    long bytes();

    record Value(@Nullable Object value, long bytes) implements Outcome {}

    record Rows(List<@Nullable Object[]> rows, long bytes) implements Outcome {}

    /** The rows are too many to keep, so each query makes the call for itself and reads them as they come. */
    record TooManyRows() implements Outcome {
        @Override
        public long bytes() {
            return 0;
        }
    }

    /** The arguments are at fault, so the call would fail again. */
    record Failure(FeluccaException cause) implements Outcome {
        @Override
        public long bytes() {
            return 4096;
        }
    }
}
