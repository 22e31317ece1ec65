package io.felucca.value;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns a value into the form that {@link Type.Kind} gives for a type. It takes those forms, any {@code Number}, and
 * text. A value that does not fit is an error with an SQLSTATE of class 22.
 */
public final class Conversions {
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d++(\\.\\d*+)?|\\.\\d++)([eE][+-]?\\d{1,4})?");

    /** Far more than any type holds. Exact arithmetic on millions of digits would take minutes. */
    private static final int MOST_DIGITS = 10_000;

    private Conversions() {}

    /** Converts as storing in a column does: extra decimals are rounded half up, and text must fit its length. */
    public static Object assign(Object value, Type type) {
        if (value instanceof BigDecimal decimal && Math.abs((long) decimal.scale()) > MOST_DIGITS) {
            throw outOfRange(value, type);
        }
        return switch (type.kind()) {
            case BOOLEAN -> toBoolean(value, type);
            case TINYINT, SMALLINT, INTEGER, BIGINT -> toInteger(value, type);
            case REAL, DOUBLE -> toFloatingPoint(value, type);
            case DECIMAL -> toDecimal(value, type);
            case VARCHAR -> toText(value, type);
            case VARBINARY -> toBytes(value, type);
            case DATE -> toDate(value, type);
            case TIME -> toTime(value, type);
            case TIMESTAMP -> toTimestamp(value, type);
            case INTERVAL_MONTHS -> only(Period.class, value, type).normalized();
            case INTERVAL_MILLIS -> only(Duration.class, value, type).truncatedTo(ChronoUnit.MILLIS);
            case ARRAY -> toArray(value, type);
            case ABSTRACT ->
                type.isVector()
                        ? VectorConversions.toVector(value, type)
                        : value instanceof Bytes bytes ? new Encoded(bytes) : only(Encoded.class, value, type);
        };
    }

    /** The same for a value of a known type, so that a REAL keeps the digits it was written with. */
    public static Object assign(Object value, Type from, Type to) {
        boolean byDigits =
                innermost(to).kind() == Type.Kind.VARCHAR || innermost(to).kind() == Type.Kind.DECIMAL;
        boolean byNumbers = innermost(from).isVector() && innermost(to).isPrimitive();
        return assign(byDigits || byNumbers ? asWritten(value, from) : value, to);
    }

    /**
     * The value with each REAL in it as a {@code Float}, whose text is not that of the double which holds it, and each
     * VECTOR as a list of those.
     */
    public static Object asWritten(Object value, Type type) {
        if (innermost(type).kind() != Type.Kind.REAL && !innermost(type).isVector()) {
            return value;
        } else if (value instanceof List<?> elements) {
            return elements.stream()
                    .map(element -> element == null ? null : asWritten(element, type))
                    .toList();
        }
        return value instanceof Encoded vector ? VectorConversions.toList(vector) : ((Double) value).floatValue();
    }

    private static Type innermost(Type type) {
        return type.element() == null ? type : innermost(type.element());
    }

    /** Converts as {@link #assign(Object, Type)} does, but refuses to drop a number's decimals or a timestamp's time of day. */
    public static Object exact(Object value, Type type) {
        Object converted = assign(value, type);
        boolean rounded = (type.isInteger() || type.kind() == Type.Kind.DECIMAL)
                && number(value, type).compareTo(number(converted, type)) != 0;
        boolean cut = converted instanceof LocalDate
                && value instanceof Instant
                && !value.equals(assign(converted, Type.TIMESTAMP));
        if (rounded || cut) {
            throw new FeluccaException(
                    SqlState.BAD_CAST,
                    Texts.quote(value) + " would lose part of its value as " + type
                            + ". Give it a wider type with CAST, as in CAST(? AS " + (cut ? "TIMESTAMP" : "DOUBLE")
                            + ").");
        }
        return converted;
    }

    /** Returns {@code value} if an integer type can hold it. */
    public static long inRange(long value, Type type) {
        boolean fits = switch (type.kind()) {
            case TINYINT -> value == (byte) value;
            case SMALLINT -> value == (short) value;
            case INTEGER -> value == (int) value;
            default -> true;
        };
        if (!fits) {
            throw outOfRange(value, type);
        }
        return value;
    }

    private static Boolean toBoolean(Object value, Type type) {
        return switch (Texts.of(value).strip().toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw cannotConvert(value, type);
        };
    }

    private static Long toInteger(Object value, Type type) {
        if (value instanceof Long || value instanceof Integer) {
            return inRange(((Number) value).longValue(), type);
        }
        if (value instanceof Instant instant && type.kind() == Type.Kind.BIGINT) {
            return instant.toEpochMilli();
        }
        BigInteger whole = number(value, type).setScale(0, RoundingMode.HALF_UP).toBigInteger();
        if (whole.bitLength() > 63) {
            throw outOfRange(value, type);
        }
        return inRange(whole.longValue(), type);
    }

    private static Double toFloatingPoint(Object value, Type type) {
        boolean infinite;
        double result;
        if (value instanceof Double || value instanceof Float) {
            result = ((Number) value).doubleValue();
            infinite = Double.isInfinite(result);
        } else {
            result = value instanceof Number number
                    ? number.doubleValue()
                    : parseDouble(only(String.class, value, type), type);
            infinite = value instanceof String text
                    && text.toLowerCase(Locale.ROOT).contains("inf");
        }
        double rounded = type.kind() == Type.Kind.REAL ? (double) (float) result : result;
        if (Double.isInfinite(rounded) && !infinite) {
            throw outOfRange(value, type);
        }
        return rounded + 0.0;
    }

    private static double parseDouble(String text, Type type) {
        String trimmed = text.strip();
        if (NUMBER.matcher(trimmed).matches()) {
            return Double.parseDouble(trimmed);
        }
        return switch (trimmed.toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "infinity", "+infinity", "inf", "+inf" -> Double.POSITIVE_INFINITY;
            case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
            default -> throw cannotConvert(text, type);
        };
    }

    private static BigDecimal toDecimal(Object value, Type type) {
        BigDecimal result = number(value, type).setScale(type.scale(), RoundingMode.HALF_UP);
        if (result.signum() != 0 && result.precision() > type.precision()) {
            throw outOfRange(value, type);
        }
        return result;
    }

    private static BigDecimal number(Object value, Type type) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        } else if (value instanceof Boolean flag) {
            return flag ? BigDecimal.ONE : BigDecimal.ZERO;
        } else if (value instanceof Instant instant && type.kind() == Type.Kind.BIGINT) {
            return BigDecimal.valueOf(instant.toEpochMilli());
        } else if (value instanceof Number || value instanceof String) {
            String text = value.toString().strip();
            if (NUMBER.matcher(text).matches()) {
                if (text.length() > MOST_DIGITS) {
                    throw outOfRange(value, type);
                }
                return new BigDecimal(text);
            }
        }
        throw cannotConvert(value, type);
    }

    private static String toText(Object value, Type type) {
        if (value instanceof Encoded) {
            throw cannotConvert(value, type);
        }
        String text = Texts.of(value);
        if (type.precision() != Type.UNLIMITED && text.length() > type.precision()) {
            checkLength(value, text.codePointCount(0, text.length()), type);
        }
        return text;
    }

    private static Bytes toBytes(Object value, Type type) {
        Bytes bytes = value instanceof Encoded encoded ? encoded.bytes() : only(Bytes.class, value, type);
        checkLength(value, bytes.length(), type);
        return bytes;
    }

    private static void checkLength(Object value, int length, Type type) {
        if (type.precision() != Type.UNLIMITED && length > type.precision()) {
            throw new FeluccaException(
                    SqlState.TOO_LONG, Texts.quote(value) + " has length " + length + ", too long for " + type);
        }
    }

    private static LocalDate toDate(Object value, Type type) {
        if (value instanceof Number) {
            throw cannotConvert(value, type);
        }
        return LocalDate.ofInstant(toTimestamp(value, type), ZoneOffset.UTC);
    }

    private static LocalTime toTime(Object value, Type type) {
        LocalTime time = value instanceof String text
                ? Timestamps.parseTime(text)
                : value instanceof Instant instant
                        ? LocalTime.ofInstant(instant, ZoneOffset.UTC)
                        : only(LocalTime.class, value, type);
        return time.truncatedTo(ChronoUnit.MILLIS);
    }

    private static Instant toTimestamp(Object value, Type type) {
        Instant instant;
        if (value instanceof String text) {
            instant = Timestamps.parse(text);
        } else if (value instanceof LocalDate date) {
            instant = date.atStartOfDay().toInstant(ZoneOffset.UTC);
        } else if (value instanceof Number) {
            instant = Instant.ofEpochMilli((Long) exact(value, Type.BIGINT));
        } else {
            instant = only(Instant.class, value, type);
        }
        if (Math.abs(instant.getEpochSecond()) > Timestamps.MAX / 1000) {
            throw outOfRange(value, type);
        }
        return Instant.ofEpochMilli(Timestamps.inRange(instant.toEpochMilli()));
    }

    private static List<@Nullable Object> toArray(Object value, Type type) {
        Type elementType = Objects.requireNonNull(type.element());
        List<@Nullable Object> elements = new ArrayList<>();
        for (Object element : only(List.class, value, type)) {
            elements.add(element == null ? null : assign(element, elementType));
        }
        return Collections.unmodifiableList(elements);
    }

    private static <T> T only(Class<T> javaClass, Object value, Type type) {
        if (!javaClass.isInstance(value)) {
            throw cannotConvert(value, type);
        }
        return javaClass.cast(value);
    }

    private static FeluccaException cannotConvert(Object value, Type type) {
        return new FeluccaException(SqlState.BAD_CAST, "cannot convert " + Texts.quote(value) + " to " + type);
    }

    private static FeluccaException outOfRange(Object value, Type type) {
        return new FeluccaException(SqlState.OUT_OF_RANGE, Texts.quote(value) + " is out of range for " + type);
    }
}
