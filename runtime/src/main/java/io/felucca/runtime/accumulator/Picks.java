package io.felucca.runtime.accumulator;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.runtime.state.Removal;
import io.felucca.value.Footprint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The aggregates that pick a row by its place in the order of arrival. */
final class Picks {
    private Picks() {}

    static final class Oldest implements Partial {
        private final List<Type> types;
        private final boolean only;
        private final int mostKept;
        private final Arrivals rows;

        /** If {@code only}, a second row is an error. */
        Oldest(List<Type> types, boolean only, Removal removal) {
            this.types = types;
            this.only = only;
            mostKept = removal != Removal.NEVER ? Integer.MAX_VALUE : only ? 2 : 1;
            rows = new Arrivals(removal);
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            if (rows.size() < mostKept) {
                rows.add(arguments);
            }
        }

        @Override
        public void remove(@Nullable Object[] arguments) {
            rows.remove(arguments);
        }

        @Override
        public @Nullable Object result() {
            if (only && rows.size() > 1) {
                throw new FeluccaException(SqlState.MORE_THAN_ONE_ROW, "SINGLE_VALUE found more than one row");
            }
            return rows.size() == 0 ? null : rows.oldest()[0];
        }

        @Override
        public long bytes() {
            return rows.bytes();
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

    /** Of rows that never leave: the one that the second argument numbers, or else the newest. It is never merged. */
    static final class Nth implements Partial {
        private final List<Type> types;
        private long count;
        private @Nullable Object value;

        Nth(List<Type> types) {
            this.types = types;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            count++;
            if (types.size() == 1 || (arguments[1] instanceof Number wanted && wanted.longValue() == count)) {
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
            return Footprint.of(value);
        }

        @Override
        public List<Type> types() {
            return List.of(Type.BIGINT, types.get(0));
        }

        @Override
        public List<@Nullable Object[]> save() {
            return Partial.oneRow(count, value);
        }

        @Override
        public void restore(@Nullable Object[] row) {
            count = Partial.number(row[0]);
            value = row[1];
        }
    }
}
