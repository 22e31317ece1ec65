package io.felucca.runtime.code;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The values that are read once in a run, such as a named file's, however many copies of its code there are. */
public final class RunConstants {
    private @Nullable Map<Object, @Nullable Object> values;

    /** The value for a key, which the first to ask for it computes. */
    public synchronized @Nullable Object get(Object key, Supplier<@Nullable Object> computation) {
        if (values == null) {
            values = new HashMap<>();
        }
        if (!values.containsKey(key)) {
            values.put(key, computation.get());
        }
        return values.get(key);
    }
}
