package io.felucca.media.compare;

import io.felucca.api.Type;
import io.felucca.media.vector.Complement;
import io.felucca.spi.Embedding;
import io.felucca.spi.Environment;
import io.felucca.spi.ScalarFunction;
import java.util.List;
import java.util.Optional;

/** SIMILARITY or DISTANCE by a measure. */
record Comparison(Measure measure, boolean distance) implements ScalarFunction {
    @Override
    public String name() {
        return distance ? "DISTANCE" : "SIMILARITY";
    }

    @Override
    public List<Type> parameters() {
        return List.of(measure.type(), measure.type());
    }

    @Override
    public Type result() {
        return Type.DOUBLE;
    }

    @Override
    public double cost() {
        return measure.cost();
    }

    @Override
    public Optional<String> method(Environment environment) {
        return Optional.of(measure.method(environment.toolbox()));
    }

    @Override
    public Optional<Embedding> embedding() {
        return Optional.of(distance ? new Complement(measure) : measure);
    }

    @Override
    public Object call(Object[] arguments, Environment environment) {
        double similarity = measure.similarity(arguments[0], arguments[1], environment.toolbox());
        return distance ? 1 - similarity : similarity;
    }
}
