package io.felucca.media.compare;

import io.felucca.api.Type;
import io.felucca.api.Vectors;
import io.felucca.spi.Environment;
import io.felucca.spi.ScalarFunction;
import java.util.List;

/** {@code EMBED(x)}: a value's point in a measure, as a VECTOR. */
record Embed(Measure measure) implements ScalarFunction {
    @Override
    public String name() {
        return "EMBED";
    }

    @Override
    public List<Type> parameters() {
        return List.of(measure.type());
    }

    @Override
    public Type result() {
        return Type.VECTOR;
    }

    @Override
    public double cost() {
        return 2000;
    }

    @Override
    public Object call(Object[] arguments, Environment environment) {
        return Vectors.of(measure.point(arguments[0], environment));
    }
}
