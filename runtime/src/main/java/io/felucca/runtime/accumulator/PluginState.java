package io.felucca.runtime.accumulator;

import io.felucca.api.Bytes;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.spi.AggregateFunction;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A plug-in's aggregate, which sees only the first {@code arity} values of a row. */
record PluginState(AggregateFunction.State state, boolean retracts, int arity) implements Fold {
    @Override
    public void add(@Nullable Object[] arguments) {
        state.add(own(arguments));
    }

    @Override
    public boolean tryRemove(@Nullable Object[] arguments) {
        if (retracts) {
            state.retract(own(arguments));
        }
        return retracts;
    }

    private Object[] own(@Nullable Object[] arguments) {
        return Arrays.asList(arguments).subList(0, arity).toArray();
    }

    @Override
    public @Nullable Object result() {
        return state.result();
    }

    @Override
    public long bytes() {
        return state.bytes();
    }

    /** A group that never loses a row, and so keeps none. It cannot be merged, and saved only if its state is serialisable. */
    static final class Growing implements Partial {
        private final AggregateFunction function;
        private final int arity;
        private @Nullable PluginState fold;

        /** The rows that made it fail never leave. */
        private @Nullable FeluccaException failure;

        Growing(AggregateFunction function, int arity) {
            this.function = function;
            this.arity = arity;
        }

        private PluginState fold() {
            if (fold == null) {
                fold = new PluginState(function.start(), false, arity);
            }
            return fold;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            try {
                if (failure == null) {
                    fold().add(arguments);
                }
            } catch (FeluccaException e) {
                failure = e;
            }
        }

        @Override
        public void remove(@Nullable Object[] arguments) {
            throw new IllegalStateException("this group was never to lose a row");
        }

        @Override
        public @Nullable Object result() {
            if (failure != null) {
                throw failure;
            }
            return fold().result();
        }

        @Override
        public long bytes() {
            return fold == null ? 0 : fold.bytes();
        }

        @Override
        public List<Type> types() {
            return List.of(Type.VARBINARY);
        }

        @Override
        public List<@Nullable Object[]> save() {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(
                        failure == null ? fold().state() : new FeluccaException(failure.state(), failure.getMessage()));
            } catch (IOException e) {
                throw new FeluccaException(
                        SqlState.UNSUPPORTED,
                        "the state of the aggregate " + function.name()
                                + " cannot be saved. Make its class Serializable, or give the stream a window.",
                        e);
            }
            return Partial.oneRow(Bytes.wrap(bytes.toByteArray()));
        }

        @Override
        public void restore(@Nullable Object[] row) {
            byte[] bytes = ((Bytes) Objects.requireNonNull(row[0])).array();
            try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
                Object saved = in.readObject();
                if (saved instanceof AggregateFunction.State state) {
                    fold = new PluginState(state, false, arity);
                } else {
                    failure = (FeluccaException) saved;
                }
            } catch (IOException | ClassNotFoundException e) {
                throw new FeluccaException(
                        SqlState.IO, "the state of the aggregate " + function.name() + " cannot be read: " + e, e);
            }
        }
    }
}
