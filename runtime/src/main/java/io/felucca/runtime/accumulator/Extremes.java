package io.felucca.runtime.accumulator;

import io.felucca.api.Type;
import io.felucca.runtime.state.Removal;
import io.felucca.value.Footprint;
import io.felucca.value.Ordering;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The first argument of the oldest row whose last argument is least or greatest: MIN, MAX, ARG_MIN and ARG_MAX. */
abstract class Extremes implements Partial {
    final List<Type> types;
    final int key;
    final Comparator<Object> bestFirst;

    private Extremes(List<Type> types, boolean greatest) {
        this.types = types;
        key = types.size() - 1;
        bestFirst = greatest ? (a, b) -> Ordering.compare(b, a) : Ordering::compare;
    }

    static Extremes of(List<Type> arguments, boolean greatest, Removal removal) {
        return removal == Removal.NEVER ? new Best(arguments, greatest) : new Ranked(arguments, greatest);
    }

    @Override
    public final List<Type> types() {
        return types;
    }

    @Override
    public final void restore(@Nullable Object[] row) {
        add(row);
    }

    /** Keeps only the best row. */
    private static final class Best extends Extremes {
        private @Nullable Object rank;
        private @Nullable Object value;

        Best(List<Type> types, boolean greatest) {
            super(types, greatest);
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            Object own = arguments[key];
            if (own != null && (rank == null || bestFirst.compare(own, rank) < 0)) {
                rank = own;
                value = arguments[0];
            }
        }

        @Override
        public void remove(@Nullable Object[] arguments) {
            throw new IllegalStateException("this group was never to lose a row");
        }

        @Override
        public @Nullable Object result() {
            return value;
        }

        @Override
        public long bytes() {
            return Footprint.of(value) + (key == 0 ? 0 : Footprint.of(rank));
        }

        @Override
        public List<@Nullable Object[]> save() {
            return rank == null ? List.of() : key == 0 ? Partial.oneRow(rank) : Partial.oneRow(value, rank);
        }
    }

    /** Keeps every row, since any may become the best. */
    private static final class Ranked extends Extremes {
        private static final int ROW_BYTES = 64;

        private final TreeMap<Object, ArrayDeque<Optional<Object>>> ranks = new TreeMap<>(bestFirst);
        private long bytes;

        Ranked(List<Type> types, boolean greatest) {
            super(types, greatest);
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            Object rank = arguments[key];
            if (rank != null) {
                ranks.computeIfAbsent(rank, absent -> new ArrayDeque<>(1)).add(Optional.ofNullable(arguments[0]));
                bytes += bytes(arguments);
            }
        }

        @Override
        public void remove(@Nullable Object[] arguments) {
            Object rank = arguments[key];
            if (rank != null) {
                ArrayDeque<Optional<Object>> tied = Objects.requireNonNull(ranks.get(rank));
                tied.removeFirstOccurrence(Optional.ofNullable(arguments[0]));
                if (tied.isEmpty()) {
                    ranks.remove(rank);
                }
                bytes -= bytes(arguments);
            }
        }

        private long bytes(@Nullable Object[] arguments) {
            return ROW_BYTES + Footprint.of(arguments[0]) + Footprint.of(arguments[key]);
        }

        @Override
        public @Nullable Object result() {
            return ranks.isEmpty()
                    ? null
                    : ranks.firstEntry().getValue().getFirst().orElse(null);
        }

        @Override
        public long bytes() {
            return bytes;
        }

        @Override
        public List<@Nullable Object[]> save() {
            List<@Nullable Object[]> rows = new ArrayList<>();
            ranks.forEach((rank, tied) -> tied.forEach(
                    value -> rows.add(key == 0 ? new Object[] {rank} : new Object[] {value.orElse(null), rank})));
            return rows;
        }
    }
}
