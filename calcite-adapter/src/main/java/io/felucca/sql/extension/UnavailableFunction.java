package io.felucca.sql.extension;

import io.felucca.api.FeluccaException;
import io.felucca.api.Type;
import io.felucca.spi.Environment;
import io.felucca.spi.ScalarFunction;
import java.util.List;

/** Holds the name of a function whose class could not be loaded, so that a query which calls it is told why. */
public record UnavailableFunction(String name, FeluccaException cause) implements ScalarFunction {
    public FeluccaException failure() {
        return cause.at("the function " + name + " could not be loaded when the database was opened");
    }

    @Override
    public List<Type> parameters() {
        return List.of();
    }

    @Override
    public Type result() {
        return Type.BOOLEAN;
    }

    @Override
    public Object call(Object[] arguments, Environment environment) {
        throw failure();
    }
}
