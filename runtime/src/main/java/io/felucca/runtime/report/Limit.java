package io.felucca.runtime.report;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.runtime.code.Bindings;
import java.io.Serializable;

/**
 * A LIMIT: {@code rows}, unless {@code parameter} numbers the {@code ?} that gives it.
 *
 * @param compared whether the query compares ranks with the parameter, so that NULL or a negative value keeps no row
 */
public record Limit(long rows, int parameter, boolean compared) implements Serializable {
    public static final Limit NONE = of(Long.MAX_VALUE);

    public static Limit of(long rows) {
        return new Limit(rows, -1, false);
    }

    public Limit asCompared() {
        return new Limit(rows, parameter, parameter >= 0);
    }

    public long resolve(Bindings bindings) {
        if (parameter < 0) {
            return rows;
        }
        if (bindings.arguments().column(parameter).get(0) instanceof Number given && given.longValue() >= 0) {
            return given.longValue();
        } else if (compared) {
            return 0;
        }
        throw new FeluccaException(SqlState.BAD_DATA, "LIMIT needs a number that is 0 or more");
    }
}
