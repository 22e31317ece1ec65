package io.felucca.runtime.code;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table function as operators call it. Values have the Java classes that {@code Type.Kind} gives. */
public interface RowsFunction {
    /** The rows for some arguments, which the caller closes. The call can fail, and so can the reading of a row. */
    Stream<@Nullable Object[]> rows(@Nullable Object[] arguments);
}
