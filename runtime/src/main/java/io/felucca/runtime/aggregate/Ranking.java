package io.felucca.runtime.aggregate;

import io.felucca.api.Type;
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

/**
 * The value with the best rank, and the oldest if ranks tie: ARG_MIN and ARG_MAX, and MIN and MAX of a type that is not
 * primitive, where each value is its own rank.
 */
public final class Ranking extends Tally {
    private final List<Type> types;
    private final boolean retracts;
    private final TreeMap<Object, ArrayDeque<Optional<Object>>> ranks;

    /** If nothing {@code retracts}, only the best value is kept. */
    public Ranking(Meter meter, Type rankType, Type valueType, boolean greatest, boolean retracts) {
        super(meter);
        this.types = List.of(rankType, valueType);
        this.retracts = retracts;
        Comparator<Object> ascending = Ordering::compare;
        this.ranks = new TreeMap<>(greatest ? ascending.reversed() : ascending);
    }

    public void add(Object rank, @Nullable Object value) {
        if (!retracts && !ranks.isEmpty()) {
            if (ranks.headMap(rank, true).isEmpty()) {
                remove(ranks.firstKey(), best());
            } else {
                return;
            }
        }
        ranks.computeIfAbsent(rank, absent -> new ArrayDeque<>(1)).add(Optional.ofNullable(value));
        grew(bytes(rank, value));
    }

    public void remove(Object rank, @Nullable Object value) {
        ArrayDeque<Optional<Object>> tied = Objects.requireNonNull(ranks.get(rank));
        tied.removeFirstOccurrence(Optional.ofNullable(value));
        if (tied.isEmpty()) {
            ranks.remove(rank);
        }
        grew(-bytes(rank, value));
    }

    /** Adds the best value of a ranking of later rows. */
    public void merge(Ranking later) {
        if (!later.ranks.isEmpty()) {
            add(later.ranks.firstKey(), later.best());
        }
    }

    public @Nullable Object best() {
        return ranks.isEmpty() ? null : ranks.firstEntry().getValue().getFirst().orElse(null);
    }

    private static long bytes(Object rank, @Nullable Object value) {
        return 64 + Footprint.of(rank) + Footprint.of(value);
    }

    @Override
    List<Type> types() {
        return types;
    }

    @Override
    List<@Nullable Object[]> save() {
        List<@Nullable Object[]> rows = new ArrayList<>();
        ranks.forEach((rank, tied) -> tied.forEach(value -> rows.add(new Object[] {rank, value.orElse(null)})));
        return rows;
    }

    @Override
    void restore(@Nullable Object[] row) {
        add(Objects.requireNonNull(row[0]), row[1]);
    }
}
