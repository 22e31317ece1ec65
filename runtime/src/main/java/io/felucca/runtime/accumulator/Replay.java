package io.felucca.runtime.accumulator;

import io.felucca.api.FeluccaException;
import io.felucca.api.Type;
import io.felucca.runtime.state.Removal;
import io.felucca.value.SortKey;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a group's rows, and computes a fold of them again whenever it cannot follow a change: a row that leaves, or one
 * that does not come last. It serves any function, ordered or DISTINCT.
 */
final class Replay implements Partial {
    private final Supplier<Fold> folds;
    private final List<Type> types;
    private final int arity;
    private final List<SortKey> order;
    private final boolean distinct;
    private final Arrivals rows;

    /** A fold of the present rows, if there is one. */
    private @Nullable Fold current;

    /** The first {@code arity} of the types are the function's arguments, by which rows are DISTINCT. */
    Replay(Supplier<Fold> folds, List<Type> types, int arity, List<SortKey> order, boolean distinct, Removal removal) {
        this.folds = folds;
        this.types = types;
        this.arity = arity;
        this.order = order;
        this.distinct = distinct;
        rows = new Arrivals(removal);
    }

    @Override
    public void add(@Nullable Object[] arguments) {
        rows.add(arguments);
        follow(fold -> {
            fold.add(arguments);
            return true;
        });
    }

    @Override
    public void remove(@Nullable Object[] arguments) {
        rows.remove(arguments);
        follow(fold -> fold.tryRemove(arguments));
    }

    private void follow(Predicate<Fold> change) {
        try {
            current = current != null && order.isEmpty() && !distinct && change.test(current) ? current : null;
        } catch (FeluccaException e) {
            // If the cause is still there when a result is asked for, it fails again then.
            current = null;
        }
    }

    @Override
    public @Nullable Object result() {
        Fold fold = current == null ? replay() : current;
        current = null;
        Object result = fold.result();
        current = fold;
        return result;
    }

    private Fold replay() {
        List<@Nullable Object[]> sorted = rows.toList();
        sorted.sort(this::compare);
        Set<List<@Nullable Object>> seen = new HashSet<>();
        Fold fold = folds.get();
        for (@Nullable Object[] row : sorted) {
            if (!distinct || seen.add(Arrays.asList(row).subList(0, arity))) {
                fold.add(row);
            }
        }
        return fold;
    }

    private int compare(@Nullable Object[] a, @Nullable Object[] b) {
        for (SortKey key : order) {
            int comparison = key.compare(a[key.column()], b[key.column()]);
            if (comparison != 0) {
                return comparison;
            }
        }
        return 0;
    }

    @Override
    public long bytes() {
        return rows.bytes() + (current == null ? 0 : current.bytes());
    }

    @Override
    public List<Type> types() {
        return types;
    }

    @Override
    public List<@Nullable Object[]> save() {
        return rows.toList();
    }

    @Override
    public void restore(@Nullable Object[] row) {
        add(row);
    }
}
