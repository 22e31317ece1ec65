package io.felucca.runtime.report;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.runtime.code.Bindings;
import java.io.Serializable;

/** A LIMIT: {@code rows}, unless {@code parameter} numbers the {@code ?} that gives it. */
public record Limit(long rows, int parameter) implements Serializable {
    public static final Limit NONE = of(Long.MAX_VALUE);

    public static Limit of(long rows) {
        return new Limit(rows, -1);
    }

    public long resolve(Bindings bindings) {
        if (parameter < 0) {
            return rows;
        }
        if (bindings.arguments().column(parameter).get(0) instanceof Number given && given.longValue() >= 0) {
            return given.longValue();
        }
        throw new FeluccaException(SqlState.BAD_DATA, "LIMIT needs a number that is 0 or more");
    }
}
