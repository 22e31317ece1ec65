package io.felucca.sql.codegen;

import org.jspecify.annotations.Nullable;

/** A function that generated code calls with objects. Values have the Java classes that {@code Type.Kind} gives. */
public interface BoxedFunction {
    /** Computes the result, from an array that is the function's to keep. */
    @Nullable
    Object call(@Nullable Object[] arguments);
}
