package io.felucca.jdbc;

import io.felucca.api.SqlState;
import java.sql.SQLException;
import java.sql.Wrapper;

/** A JDBC object that wraps nothing, and so unwraps only to itself. */
abstract class SelfWrapper implements Wrapper {
    static <T> T cast(Object object, Class<T> type) throws SQLException {
        if (type.isInstance(object)) {
            return type.cast(object);
        }
        throw Errors.of(
                SqlState.WRONG_STATE,
                type == ContinuousResultSet.class
                        ? "this is not a continuous result: only a query that reads a stream has one"
                        : "this object is not a " + type.getName());
    }

    @Override
    public final <T> T unwrap(Class<T> type) throws SQLException {
        return cast(this, type);
    }

    @Override
    public final boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
