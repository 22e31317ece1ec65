package io.felucca.runtime.code;

import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table function as operators call it. Values have the Java classes that {@code Type.Kind} gives. */
public interface RowsFunction {
    /** The rows for some arguments, which the caller closes. The call can fail, and so can the reading of a row. */
    Stream<@Nullable Object[]> rows(@Nullable Object[] arguments);

    /**
     * Lets a costly function work ahead on its next calls.
     *
     * @param calls gives the arguments of each of {@code count} calls, or null for one that will not be made
     * @return how many of them it is ready for, which is at least one
     */
    default int prepare(int count, IntFunction<@Nullable Object @Nullable []> calls) {
        return count;
    }
}
