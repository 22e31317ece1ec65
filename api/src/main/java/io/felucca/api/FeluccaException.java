package io.felucca.api;

import org.jspecify.annotations.Nullable;

/** A failure that a user is meant to read. The message names the cause; the driver reports it with the SQLSTATE. */
public final class FeluccaException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final SqlState state;

    public FeluccaException(SqlState state, String message) {
        this(state, message, null);
    }

    public FeluccaException(SqlState state, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.state = state;
    }

    public SqlState state() {
        return state;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    /** The same failure, with where it happened in front: {@code line 1, column 8} or {@code column price}. */
    public FeluccaException at(String place) {
        return new FeluccaException(state, place + ": " + getMessage(), getCause());
    }
}
