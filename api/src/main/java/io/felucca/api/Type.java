package io.felucca.api;

import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A SQL type.
 *
 * @param precision the digits of a DECIMAL, or the greatest length of text or bytes, or the length of a VECTOR; else {@link #UNLIMITED}
 * @param scale the digits after a DECIMAL's point; else 0
 * @param element what an ARRAY holds
 * @param name the SQL name without its arguments, such as {@code VARCHAR} or {@code IMAGE}
 */
public record Type(
        Kind kind, int precision, int scale, @Nullable Type element, String name) implements Serializable {
    public static final int UNLIMITED = -1;

    public static final Type BOOLEAN = of(Kind.BOOLEAN);
    public static final Type TINYINT = of(Kind.TINYINT);
    public static final Type SMALLINT = of(Kind.SMALLINT);
    public static final Type INTEGER = of(Kind.INTEGER);
    public static final Type BIGINT = of(Kind.BIGINT);
    public static final Type REAL = of(Kind.REAL);
    public static final Type DOUBLE = of(Kind.DOUBLE);
    public static final Type VARCHAR = of(Kind.VARCHAR);
    public static final Type VARBINARY = of(Kind.VARBINARY);
    public static final Type DATE = of(Kind.DATE);
    public static final Type TIME = of(Kind.TIME);
    public static final Type TIMESTAMP = of(Kind.TIMESTAMP);
    public static final Type INTERVAL_MONTHS = of(Kind.INTERVAL_MONTHS);
    public static final Type INTERVAL_MILLIS = of(Kind.INTERVAL_MILLIS);

    /** Vectors of any length. {@link Vectors} makes and reads them. */
    public static final Type VECTOR = vector(UNLIMITED);

    /**
     * The families of types. Each says how a {@link Column} holds its values, and which Java class stands for one
     * value. Every value has exactly one form, so two values of a type are equal just when their forms are.
     */
    public enum Kind {
        /** 0 or 1; a {@code Boolean}. */
        BOOLEAN(true),
        /** The number; a {@code Long}, as for every integer type. */
        TINYINT(true),
        SMALLINT(true),
        INTEGER(true),
        BIGINT(true),
        /** As DOUBLE, rounded to a {@code float}. */
        REAL(true),
        /** {@link Column#bits(double)}; a {@code Double}. */
        DOUBLE(true),
        /** Days since the epoch; a {@code LocalDate}. */
        DATE(true),
        /** Milliseconds since midnight; a {@code LocalTime}. */
        TIME(true),
        /** Milliseconds since the epoch; an {@code Instant}. */
        TIMESTAMP(true),
        /** Months; a {@code Period}. */
        INTERVAL_MONTHS(true),
        /** Milliseconds; a {@code Duration}. */
        INTERVAL_MILLIS(true),
        /** A {@code BigDecimal} with exactly the type's scale. */
        DECIMAL(false),
        /** A {@code String}. CHAR is the same type: text is never padded. */
        VARCHAR(false),
        /** {@link Bytes}. */
        VARBINARY(false),
        /** An unmodifiable {@code List} of the element type's Java values, which may be null. */
        ARRAY(false),
        /** VECTOR, or a plug-in's type such as IMAGE; an {@link Encoded}. */
        ABSTRACT(false);

        private final boolean primitive;

        Kind(boolean primitive) {
            this.primitive = primitive;
        }
    }

    private static Type of(Kind kind) {
        return new Type(kind, UNLIMITED, 0, null, kind.name());
    }

    public static Type decimal(int precision, int scale) {
        return new Type(Kind.DECIMAL, precision, scale, null, "DECIMAL");
    }

    public static Type varchar(int length) {
        return new Type(Kind.VARCHAR, length, 0, null, "VARCHAR");
    }

    public static Type varbinary(int length) {
        return new Type(Kind.VARBINARY, length, 0, null, "VARBINARY");
    }

    /** Vectors of exactly this many numbers. */
    public static Type vector(int length) {
        return new Type(Kind.ABSTRACT, length, 0, null, "VECTOR");
    }

    public static Type arrayOf(Type element) {
        return new Type(Kind.ARRAY, UNLIMITED, 0, element, "ARRAY");
    }

    /** The plug-in type with this upper-case name. */
    public static Type named(String name) {
        return new Type(Kind.ABSTRACT, UNLIMITED, 0, null, name);
    }

    /** Whether a column holds these values in its {@code long} array. */
    public boolean isPrimitive() {
        return kind.primitive;
    }

    public boolean isInteger() {
        return kind == Kind.INTEGER || kind == Kind.BIGINT || kind == Kind.SMALLINT || kind == Kind.TINYINT;
    }

    public boolean isVector() {
        return kind == Kind.ABSTRACT && name.equals("VECTOR");
    }

    public boolean isFloatingPoint() {
        return kind == Kind.DOUBLE || kind == Kind.REAL;
    }

    /** The type as SQL spells it. */
    @Override
    public String toString() {
        return switch (kind) {
            case DECIMAL -> "DECIMAL(" + precision + ", " + scale + ")";
            case ARRAY -> Objects.requireNonNull(element) + " ARRAY";
            case INTERVAL_MONTHS -> "INTERVAL YEAR TO MONTH";
            case INTERVAL_MILLIS -> "INTERVAL DAY TO SECOND";
            default -> precision == UNLIMITED ? name : name + "(" + precision + ")";
        };
    }
}
