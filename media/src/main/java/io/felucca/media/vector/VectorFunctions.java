package io.felucca.media.vector;

import io.felucca.api.Encoded;
import io.felucca.api.Type;
import io.felucca.spi.Embedding;
import io.felucca.spi.Environment;
import io.felucca.spi.ScalarFunction;
import java.util.List;
import java.util.Optional;

/** SIMILARITY and DISTANCE of vectors. */
public final class VectorFunctions {
    public static final List<ScalarFunction> ALL = List.of(new Comparison(false), new Comparison(true));

    private VectorFunctions() {}

    private record Comparison(boolean distance) implements ScalarFunction {
        @Override
        public String name() {
            return distance ? "DISTANCE" : "SIMILARITY";
        }

        @Override
        public List<Type> parameters() {
            return List.of(Type.VECTOR, Type.VECTOR);
        }

        @Override
        public Type result() {
            return Type.DOUBLE;
        }

        @Override
        public double cost() {
            return 200;
        }

        @Override
        public Optional<Embedding> embedding() {
            return Optional.of(distance ? new Complement(Cosine.INSTANCE) : Cosine.INSTANCE);
        }

        @Override
        public Object call(Object[] arguments, Environment environment) {
            double similarity = Cosine.similarity((Encoded) arguments[0], (Encoded) arguments[1]);
            return distance ? 1 - similarity : similarity;
        }
    }
}
