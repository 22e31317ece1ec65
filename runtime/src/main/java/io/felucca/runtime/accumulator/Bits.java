package io.felucca.runtime.accumulator;

import io.felucca.api.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** BIT_AND, BIT_OR and BIT_XOR, from how many values have each bit set. */
final class Bits implements Partial {
    enum Function {
        BIT_AND,
        BIT_OR,
        BIT_XOR
    }

    private final Function function;

    /** The number of values, and then of the ones in each place, up to the highest that has had any. */
    private long[] counts = new long[1];

    Bits(Function function) {
        this.function = function;
    }

    @Override
    public void add(@Nullable Object[] arguments) {
        change(Partial.number(arguments[0]), 1);
    }

    @Override
    public void remove(@Nullable Object[] arguments) {
        change(Partial.number(arguments[0]), -1);
    }

    private void change(long value, int by) {
        counts[0] += by;
        for (long rest = value; rest != 0; rest &= rest - 1) {
            count(1 + Long.numberOfTrailingZeros(rest), by);
        }
    }

    private void count(int index, long by) {
        if (index >= counts.length) {
            counts = Arrays.copyOf(counts, index + 1);
        }
        counts[index] += by;
    }

    @Override
    public @Nullable Object result() {
        long bits = 0;
        for (int index = 1; index < counts.length; index++) {
            boolean set = switch (function) {
                case BIT_AND -> counts[index] == counts[0];
                case BIT_OR -> counts[index] > 0;
                case BIT_XOR -> counts[index] % 2 == 1;
            };
            bits |= set ? 1L << (index - 1) : 0;
        }
        return counts[0] == 0 ? null : bits;
    }

    @Override
    public long bytes() {
        return 8L * counts.length;
    }

    @Override
    public List<Type> types() {
        return List.of(Type.BIGINT, Type.BIGINT);
    }

    @Override
    public List<@Nullable Object[]> save() {
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (int index = 0; index < counts.length; index++) {
            rows.add(new Object[] {(long) index, counts[index]});
        }
        return rows;
    }

    @Override
    public void restore(@Nullable Object[] row) {
        count((int) Partial.number(row[0]), Partial.number(row[1]));
    }
}
