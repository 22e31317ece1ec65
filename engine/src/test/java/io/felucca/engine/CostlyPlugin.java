package io.felucca.engine;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.spi.AggregateFunction;
import io.felucca.spi.Connector;
import io.felucca.spi.Environment;
import io.felucca.spi.Plugin;
import io.felucca.spi.Routine;
import io.felucca.spi.ScalarFunction;
import io.felucca.spi.Source;
import io.felucca.spi.TableFunction;
import io.felucca.spi.Toolbox;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Stand-ins for media functions, which claim a cost and count their calls. {@code SCORE(n)} is n modulo 10, or 100 more
 * in the fast toolbox; {@code PARTS(n)} has n modulo 3 rows; both fail for a negative n. {@code TOOL(n)} is an aggregate
 * that gives its toolbox. The connector {@code reel} gives the numbers below its option {@code count}, one to a chunk.
 */
final class CostlyPlugin implements Plugin, Connector {
    private static final List<Field> FIELDS =
            List.of(new Field("v", Type.INTEGER, true), new Field("ts", Type.BIGINT, true));

    final AtomicInteger calls = new AtomicInteger();
    final AtomicInteger recordsRead = new AtomicInteger();
    final AtomicInteger openReaders = new AtomicInteger();
    volatile LongConsumer onCall = n -> {};
    volatile int version;

    private final double cost;

    CostlyPlugin(double cost) {
        this.cost = cost;
    }

    @Override
    public List<Routine> functions() {
        return List.of(new Score(), new Parts(), new Tool(Toolbox.ACCURATE));
    }

    @Override
    public List<Connector> connectors() {
        return List.of(this);
    }

    private long enter(Object[] arguments) {
        long n = (Long) arguments[0];
        calls.incrementAndGet();
        onCall.accept(n);
        if (n < 0) {
            throw new IllegalArgumentException("it is negative");
        }
        return n;
    }

    private static Optional<String> methodIn(Environment environment) {
        return Optional.of(environment.toolbox().name().toLowerCase(Locale.ROOT) + " way");
    }

    private final class Score implements ScalarFunction {
        @Override
        public String name() {
            return "SCORE";
        }

        @Override
        public List<Type> parameters() {
            return List.of(Type.INTEGER);
        }

        @Override
        public Type result() {
            return Type.INTEGER;
        }

        @Override
        public double cost() {
            return cost;
        }

        @Override
        public Optional<String> method(Environment environment) {
            return methodIn(environment);
        }

        @Override
        public Object call(Object[] arguments, Environment environment) {
            return enter(arguments) % 10 + (environment.toolbox() == Toolbox.FAST ? 100 : 0);
        }
    }

    private final class Parts implements TableFunction {
        @Override
        public String name() {
            return "PARTS";
        }

        @Override
        public List<Type> parameters() {
            return List.of(Type.INTEGER);
        }

        @Override
        public List<Field> columns() {
            return List.of(new Field("part", Type.INTEGER, true));
        }

        @Override
        public double cost() {
            return cost;
        }

        @Override
        public Optional<String> method(Environment environment) {
            return methodIn(environment);
        }

        @Override
        public Stream<Object[]> call(Object[] arguments, Environment environment) {
            return LongStream.range(0, enter(arguments) % 3).mapToObj(part -> new Object[] {part});
        }
    }

    private record Tool(Toolbox toolbox) implements AggregateFunction {
        @Override
        public String name() {
            return "TOOL";
        }

        @Override
        public List<Type> parameters() {
            return List.of(Type.INTEGER);
        }

        @Override
        public Type result() {
            return Type.VARCHAR;
        }

        @Override
        public Optional<String> method(Environment environment) {
            return methodIn(environment);
        }

        @Override
        public AggregateFunction under(Environment environment) {
            return new Tool(environment.toolbox());
        }

        @Override
        public State start() {
            return new State() {
                @Override
                public void add(Object[] arguments) {}

                @Override
                public Object result() {
                    return toolbox.name();
                }
            };
        }
    }

    @Override
    public String name() {
        return "reel";
    }

    @Override
    public List<String> options() {
        return List.of("count");
    }

    @Override
    public Source define(Map<String, String> options, List<Field> declared, Environment environment) {
        int first = version;
        int count = Integer.parseInt(options.get("count"));
        return new Source() {
            @Override
            public List<Field> fields() {
                return FIELDS;
            }

            @Override
            public Optional<Object> version() {
                return Optional.of(first);
            }

            @Override
            public Reader open() {
                openReaders.incrementAndGet();
                return new Reel(first, count);
            }
        };
    }

    private final class Reel implements Source.Reader {
        private final int count;
        private long next;

        Reel(int first, int count) {
            this.next = first;
            this.count = count;
        }

        @Override
        public Source.Chunk read() {
            if (next == count) {
                return null;
            }
            recordsRead.incrementAndGet();
            Batch rows = new Batch(Field.types(FIELDS), 1);
            rows.column(0).setLong(rows.addRow(), next);
            rows.column(1).setLong(0, next++);
            return new Source.Chunk(rows, row -> "the reel", List.of());
        }

        @Override
        public void close() {
            openReaders.decrementAndGet();
        }
    }
}
