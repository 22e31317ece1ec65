package io.felucca.runtime.pattern;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The last rows of a partition, by their positions from 0. */
final class Places {
    private final List<@Nullable Place> places = new ArrayList<>(2);

    /** The position of the list's first entry. Those before {@code start} are null. */
    private long base;

    private long start;
    private long bytes;

    long start() {
        return start;
    }

    long end() {
        return base + places.size();
    }

    long bytes() {
        return bytes;
    }

    Place get(long position) {
        return Objects.requireNonNull(places.get((int) (position - base)));
    }

    void add(InputRow row, int variables) {
        places.add(new Place(row, end(), variables));
        bytes += row.bytes;
    }

    void dropBefore(long position) {
        for (; start < position; start++) {
            Place dropped = get(start);
            // A visit remembers earlier places, which would keep them all alive.
            dropped.visit = null;
            bytes -= dropped.row.bytes;
            places.set((int) (start - base), null);
        }
        if (2 * (start - base) >= places.size()) {
            places.subList(0, (int) (start - base)).clear();
            base = start;
        }
    }
}
