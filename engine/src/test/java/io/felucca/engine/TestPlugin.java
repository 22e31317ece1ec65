package io.felucca.engine;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.spi.Connector;
import io.felucca.spi.Environment;
import io.felucca.spi.Plugin;
import io.felucca.spi.ScalarFunction;
import io.felucca.spi.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;

/**
 * The connector {@code numbers}, whose rows are (position, time): the times listed in the option {@code times}, or
 * {@code count} rising ones. And {@code CRASH(n)}, which runs out of memory for 1 and has a bug for 2.
 */
final class TestPlugin implements Plugin, Connector {
    private static final List<Field> FIELDS =
            List.of(new Field("v", Type.INTEGER, true), new Field("ts", Type.BIGINT, true));
    private static final int CHUNK = 1000;

    final AtomicInteger openReaders = new AtomicInteger();
    final AtomicLong recordsRead = new AtomicLong();

    /** Runs in the middle of any statement that starts to read the connector. */
    volatile Runnable onOpen = () -> {};

    @Override
    public List<Connector> connectors() {
        return List.of(this);
    }

    @Override
    public List<ScalarFunction> functions() {
        return List.of(new Crash());
    }

    @Override
    public String name() {
        return "numbers";
    }

    @Override
    public List<String> options() {
        return List.of("times", "count");
    }

    @Override
    public Source define(Map<String, String> options, List<Field> declared, Environment environment) {
        String[] listed = options.getOrDefault("times", "").split(" ", -1);
        long count = options.containsKey("count") ? Long.parseLong(options.get("count")) : listed.length;
        LongFunction<String> times = i -> options.containsKey("count") ? Long.toString(i) : listed[(int) i];
        return new Source() {
            @Override
            public List<Field> fields() {
                return declared.isEmpty() ? FIELDS : declared;
            }

            @Override
            public Source.Reader open() {
                onOpen.run();
                openReaders.incrementAndGet();
                return new Numbers(count, times);
            }
        };
    }

    private final class Numbers implements Source.Reader {
        private final long count;
        private final LongFunction<String> times;
        private long next;

        Numbers(long count, LongFunction<String> times) {
            this.count = count;
            this.times = times;
        }

        @Override
        public Source.Chunk read() {
            if (next == count) {
                return null;
            }
            Batch rows = new Batch(Field.types(FIELDS), CHUNK);
            List<Source.Rejected> rejected = new ArrayList<>();
            for (long end = Math.min(count, next + CHUNK); next < end; next++) {
                recordsRead.incrementAndGet();
                String time = times.apply(next);
                if (time.equals("bad")) {
                    rejected.add(new Source.Rejected("record " + next, time, "it is not a number"));
                } else {
                    int row = rows.addRow();
                    rows.column(0).setLong(row, next);
                    rows.column(1).set(row, time.equals("null") ? null : Long.valueOf(time));
                }
            }
            return new Source.Chunk(rows, row -> "record " + rows.column(0).getLong(row), rejected);
        }

        @Override
        public void close() {
            openReaders.decrementAndGet();
        }
    }

    private static final class Crash implements ScalarFunction {
        @Override
        public String name() {
            return "CRASH";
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
        public Object call(Object[] arguments, Environment environment) {
            if (arguments[0].equals(1L)) {
                throw new OutOfMemoryError("on purpose");
            } else if (arguments[0].equals(2L)) {
                throw new NoClassDefFoundError("on purpose");
            }
            return arguments[0];
        }
    }
}
