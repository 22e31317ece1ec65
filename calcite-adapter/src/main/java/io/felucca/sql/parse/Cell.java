package io.felucca.sql.parse;

import org.jspecify.annotations.Nullable;

/** One value of an {@code INSERT ... VALUES}, a column's default, or the time of an {@code ADVANCE}. */
public sealed interface Cell {
    Position position();

    /** A constant, in a form that {@code Conversions.assign} takes; null for NULL. */
    record Literal(@Nullable Object value, Position position) implements Cell {}

    /** A {@code ?}, numbered from 0 across the statement. */
    record Parameter(int index, Position position) implements Cell {}

    /** The word {@code DEFAULT}. */
    record Default(Position position) implements Cell {}

    /** Anything else. It holds the statement's parameters from {@code firstParameter} on. */
    record Expression(Fragment fragment, int firstParameter, int parameterCount) implements Cell {
        @Override
        public Position position() {
            return fragment.position();
        }
    }
}
