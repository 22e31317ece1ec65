package io.felucca.sql.finite.aggregate;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.value.Conversions;
import io.felucca.value.Footprint;
import io.felucca.value.SortKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/** One call of an aggregate function, from which each group gets its {@link Accumulator}. */
public final class AggregateFunction {
    private static final int STATE_BYTES = 64;
    private static final int LARGE_STATE_BYTES = 400;

    private final Function<LongConsumer, Accumulator> factory;
    private final Type result;
    private final int arity;
    private final int required;
    private final boolean distinct;

    /** The keys of WITHIN GROUP or of an aggregate's own ORDER BY. Their values are passed after the arguments. */
    private final List<SortKey> order;

    private final boolean commutative;

    /** Chooses the implementation, or refuses the function with {@code 0A000}. */
    public AggregateFunction(
            SqlOperator function,
            List<Type> arguments,
            Type result,
            boolean distinct,
            boolean ignoreNulls,
            List<SortKey> order) {
        this.result = result;
        this.arity = arguments.size();
        this.distinct = distinct;
        this.order = order;
        String name = function.getName();
        this.factory = choose(name, arguments, result);
        this.required = switch (name) {
            case "ARRAY_AGG" -> ignoreNulls ? 1 : 0;
            case "ARG_MAX", "ARG_MIN", "MAX_BY", "MIN_BY", "SINGLE_VALUE" -> 0;
            case "LISTAGG", "STRING_AGG", "GROUP_CONCAT" -> 1;
            default -> arity;
        };
        this.commutative = required == arity
                && !Set.of("ARRAY_AGG", "LISTAGG", "STRING_AGG", "GROUP_CONCAT").contains(name);
    }

    /** The values in some columns of a row. */
    public static @Nullable Object[] arguments(Batch batch, int row, List<Integer> columns) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = batch.column(columns.get(i)).get(row);
        }
        return values;
    }

    /** Whether rows may be added in any order. */
    public boolean isCommutative() {
        return commutative;
    }

    /** A state with no rows, which tells {@code memory} of the bytes that it comes to hold. */
    public Accumulator start(LongConsumer memory) {
        memory.accept(STATE_BYTES);
        return new Guard(order.isEmpty() ? factory.apply(memory) : new Sorted(memory), memory);
    }

    private static Function<LongConsumer, Accumulator> choose(String name, List<Type> arguments, Type result) {
        return switch (name) {
            case "COUNT", "REGR_COUNT", "APPROX_COUNT_DISTINCT" -> memory -> new Sums.Count();
            case "SUM", "$SUM0", "AVG" -> sum(name, arguments.get(0), result);
            case "MIN", "EVERY", "BOOL_AND", "LOGICAL_AND", "ARG_MIN", "MIN_BY" ->
                memory -> new Picks.Extreme(arguments.size() - 1, -1, memory);
            case "MAX", "SOME", "BOOL_OR", "LOGICAL_OR", "ARG_MAX", "MAX_BY" ->
                memory -> new Picks.Extreme(arguments.size() - 1, 1, memory);
            case "ANY_VALUE", "SINGLE_VALUE" -> memory -> new Picks.First(name.equals("SINGLE_VALUE"), memory);
            case "BIT_AND", "BIT_OR", "BIT_XOR" -> {
                if (!arguments.get(0).isInteger()) {
                    throw unsupported(name + " of " + arguments.get(0));
                }
                yield memory -> new Sums.Bits(name);
            }
            case "MODE" -> Picks.Mode::new;
            case "PERCENTILE_CONT", "PERCENTILE_DISC" -> memory -> new Lists.Percentile(name.endsWith("CONT"), memory);
            case "ARRAY_AGG" -> Lists.Array::new;
            case "LISTAGG", "STRING_AGG", "GROUP_CONCAT" -> memory -> new Lists.Text(arguments.size() > 1, memory);
            default -> {
                Moments.Statistic statistic = Moments.Statistic.named(name).orElseThrow(() -> unsupported(name));
                yield memory -> {
                    memory.accept(LARGE_STATE_BYTES);
                    return new Moments(statistic, arguments.size() > 1);
                };
            }
        };
    }

    private static Function<LongConsumer, Accumulator> sum(String name, Type argument, Type result) {
        Sums.Goal goal =
                name.equals("AVG") ? Sums.Goal.MEAN : name.equals("SUM") ? Sums.Goal.SUM : Sums.Goal.SUM_OR_ZERO;
        if (argument.isFloatingPoint()) {
            return memory -> {
                memory.accept(LARGE_STATE_BYTES);
                return new Sums.Floating(goal);
            };
        }
        return memory -> new Sums.Exact(goal, result);
    }

    private static FeluccaException unsupported(String what) {
        return new FeluccaException(SqlState.UNSUPPORTED, "the aggregate " + what + " is not supported");
    }

    /** Leaves out rows with NULLs and, for DISTINCT, repeated rows; and gives the result its type. */
    private final class Guard implements Accumulator {
        private final Accumulator inner;
        private final LongConsumer memory;
        private final @Nullable Set<List<@Nullable Object>> seen = distinct ? new HashSet<>() : null;

        Guard(Accumulator inner, LongConsumer memory) {
            this.inner = inner;
            this.memory = memory;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            if (isLeftOut(arguments)) {
                return;
            }
            if (seen != null) {
                List<@Nullable Object> key = Arrays.asList(Arrays.copyOf(arguments, arity));
                if (!seen.add(key)) {
                    return;
                }
                memory.accept(STATE_BYTES + Footprint.of(key));
            }
            inner.add(arguments);
        }

        @Override
        public boolean removeOldest(@Nullable Object[] arguments) {
            return isLeftOut(arguments) || (!distinct && inner.removeOldest(arguments));
        }

        private boolean isLeftOut(@Nullable Object[] arguments) {
            for (int i = 0; i < required; i++) {
                if (arguments[i] == null) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public @Nullable Object result() {
            Object value = inner.result();
            return value instanceof Number ? Conversions.assign(value, result) : value;
        }
    }

    /** Holds the rows, and gives them to the function in order. */
    private final class Sorted implements Accumulator {
        private final List<@Nullable Object[]> rows = new ArrayList<>();
        private final LongConsumer memory;

        Sorted(LongConsumer memory) {
            this.memory = memory;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            memory.accept(Footprint.of(Arrays.asList(arguments)));
            rows.add(arguments);
        }

        @Override
        public @Nullable Object result() {
            rows.sort(this::compare);
            Accumulator accumulator = factory.apply(memory);
            rows.forEach(accumulator::add);
            return accumulator.result();
        }

        private int compare(@Nullable Object[] a, @Nullable Object[] b) {
            for (int i = 0; i < order.size(); i++) {
                int comparison = order.get(i).compare(a[arity + i], b[arity + i]);
                if (comparison != 0) {
                    return comparison;
                }
            }
            return 0;
        }
    }
}
