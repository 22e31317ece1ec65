package io.felucca.jdbc;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.api.Vectors;
import io.felucca.value.Conversions;
import io.felucca.value.Texts;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns a column's value into the Java class that an application asks for. */
final class ResultValues {
    private interface Converter {
        Object convert(Object value, Type type, @Nullable Calendar calendar);
    }

    private static final Map<Class<?>, Converter> CONVERTERS = Map.ofEntries(
            to(String.class, (value, type, calendar) -> text(value, type)),
            to(Reader.class, (value, type, calendar) -> new StringReader(text(value, type))),
            to(UUID.class, (value, type, calendar) -> uuid(value, type)),
            to(Boolean.class, (value, type, calendar) -> truth(value)),
            to(
                    Byte.class,
                    (value, type, calendar) -> number(value, Type.TINYINT).byteValue()),
            to(
                    Short.class,
                    (value, type, calendar) -> number(value, Type.SMALLINT).shortValue()),
            to(
                    Integer.class,
                    (value, type, calendar) -> number(value, Type.INTEGER).intValue()),
            to(Long.class, (value, type, calendar) -> number(value, Type.BIGINT)),
            to(Float.class, (value, type, calendar) -> number(value, Type.REAL).floatValue()),
            to(Double.class, (value, type, calendar) -> number(value, Type.DOUBLE)),
            to(BigDecimal.class, (value, type, calendar) -> decimal(value, type)),
            to(BigInteger.class, (value, type, calendar) -> whole(value)),
            to(byte[].class, (value, type, calendar) -> bytes(value).clone()),
            to(InputStream.class, (value, type, calendar) -> new ByteArrayInputStream(bytes(value))),
            to(Blob.class, (value, type, calendar) -> new JdbcBlob(bytes(value).clone())),
            to(Array.class, (value, type, calendar) -> array(value, type)),
            to(Instant.class, (value, type, calendar) -> instant(value, calendar)),
            to(Timestamp.class, (value, type, calendar) -> Timestamp.from(instant(value, calendar))),
            to(java.util.Date.class, (value, type, calendar) -> java.util.Date.from(instant(value, calendar))),
            to(LocalDateTime.class, (value, type, calendar) -> utc(value).toLocalDateTime()),
            to(OffsetDateTime.class, (value, type, calendar) -> utc(value).toOffsetDateTime()),
            to(ZonedDateTime.class, (value, type, calendar) -> utc(value)),
            to(LocalDate.class, (value, type, calendar) -> Conversions.assign(value, Type.DATE)),
            to(LocalTime.class, (value, type, calendar) -> Conversions.assign(value, Type.TIME)),
            to(java.sql.Date.class, (value, type, calendar) -> date(value, calendar)),
            to(Time.class, (value, type, calendar) -> time(value, calendar)));

    private static final Map<Class<?>, Class<?>> BOXES = Map.of(
            boolean.class, Boolean.class,
            byte.class, Byte.class,
            short.class, Short.class,
            int.class, Integer.class,
            long.class, Long.class,
            float.class, Float.class,
            double.class, Double.class);

    private static final Set<Class<?>> AS_BYTES = Set.of(byte[].class, InputStream.class, Blob.class);

    private ResultValues() {}

    private static Map.Entry<Class<?>, Converter> to(Class<?> javaClass, Converter converter) {
        return Map.entry(javaClass, converter);
    }

    /**
     * Converts a value that is not NULL. {@code Object.class} asks for the class that JDBC gives the type.
     *
     * @param calendar the zone in which a date or a time of day is meant, if the application gave one
     */
    @SuppressWarnings("unchecked") // The result is a T, or the box of a primitive T, which Class.cast would refuse.
    static <T> T convert(Object value, Type type, Class<T> javaClass, @Nullable Calendar calendar) {
        if (value instanceof DeclaredTypes.Value declared) {
            return (T) declared.as(javaClass).orElseGet(() -> convert(declared.encoded(), type, javaClass, calendar));
        }
        if (type.isVector() && !AS_BYTES.contains(javaClass)) {
            return (T) vector((Encoded) value, javaClass);
        }
        Class<?> usual = JdbcTypes.javaClass(type);
        Class<?> wanted = javaClass.isAssignableFrom(usual) ? usual : javaClass;
        Converter converter = CONVERTERS.get(wanted.isPrimitive() ? BOXES.getOrDefault(wanted, wanted) : wanted);
        return (T) (converter == null ? other(value, type, wanted) : converter.convert(value, type, calendar));
    }

    /** A vector reads as a {@code float[]}, and as whatever an array of REAL does. */
    private static Object vector(Encoded value, Class<?> wanted) {
        if (wanted.isAssignableFrom(float[].class)) {
            return Vectors.toArray(value);
        }
        Type reals = Type.arrayOf(Type.REAL);
        return convert(Conversions.assign(value, Type.VECTOR, reals), reals, wanted, null);
    }

    private static Object other(Object value, Type type, Class<?> wanted) {
        if (value instanceof List<?> list && wanted.isArray()) {
            return elements(list, Objects.requireNonNull(type.element()), wanted.getComponentType());
        } else if (value instanceof List<?> list && wanted.isAssignableFrom(List.class)) {
            Object elements = elements(list, Objects.requireNonNull(type.element()), Object.class);
            return Collections.unmodifiableList(Arrays.asList((Object[]) elements));
        } else if (value instanceof Encoded || value instanceof Bytes) {
            return Media.decode(value, type, wanted).orElseThrow(() -> cannotRead(type, wanted));
        } else if (wanted.isInstance(value)) {
            return value;
        }
        throw cannotRead(type, wanted);
    }

    /** A Java array of the given component class. */
    static Object elements(List<?> list, Type elementType, Class<?> component) {
        Object array = java.lang.reflect.Array.newInstance(component, list.size());
        for (int i = 0; i < list.size(); i++) {
            Object element = list.get(i);
            if (element != null) {
                java.lang.reflect.Array.set(array, i, convert(element, elementType, component, null));
            } else if (component.isPrimitive()) {
                throw new FeluccaException(SqlState.NULL_NOT_ALLOWED, "a " + component + "[] cannot hold a NULL");
            }
        }
        return array;
    }

    private static Array array(Object value, Type type) {
        if (value instanceof List<?> list) {
            return new JdbcArray(Objects.requireNonNull(type.element()), list);
        }
        throw cannotRead(type, Array.class);
    }

    private static String text(Object value, Type type) {
        return Texts.of(Conversions.asWritten(value, type));
    }

    private static UUID uuid(Object value, Type type) {
        try {
            return UUID.fromString(text(value, type));
        } catch (IllegalArgumentException e) {
            throw new FeluccaException(SqlState.BAD_CAST, Texts.quote(value) + " is not a UUID");
        }
    }

    private static Object truth(Object value) {
        return value instanceof Number number ? number.doubleValue() != 0 : Conversions.assign(value, Type.BOOLEAN);
    }

    private static Number number(Object value, Type type) {
        return (Number) Conversions.assign(value instanceof Boolean flag ? (Object) (flag ? 1L : 0L) : value, type);
    }

    private static BigInteger whole(Object value) {
        return ((BigDecimal) number(value, Type.decimal(Integer.MAX_VALUE, 0))).toBigInteger();
    }

    private static BigDecimal decimal(Object value, Type type) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        } else if (value instanceof Boolean || value instanceof Instant) {
            return BigDecimal.valueOf(number(value, Type.BIGINT).longValue());
        }
        try {
            return new BigDecimal(text(value, type).strip());
        } catch (NumberFormatException e) {
            throw new FeluccaException(SqlState.BAD_CAST, "cannot convert " + Texts.quote(value) + " to DECIMAL");
        }
    }

    private static byte[] bytes(Object value) {
        return ((Bytes) Conversions.assign(value, Type.VARBINARY)).array();
    }

    private static ZonedDateTime utc(Object value) {
        return instant(value, null).atZone(ZoneOffset.UTC);
    }

    private static Instant instant(Object value, @Nullable Calendar calendar) {
        return value instanceof LocalDate date && calendar != null
                ? date.atStartOfDay(zone(calendar)).toInstant()
                : (Instant) Conversions.assign(value, Type.TIMESTAMP);
    }

    private static java.sql.Date date(Object value, @Nullable Calendar calendar) {
        if (calendar == null) {
            return java.sql.Date.valueOf((LocalDate) Conversions.assign(value, Type.DATE));
        }
        LocalDate date = value instanceof Instant instant
                ? LocalDate.ofInstant(instant, zone(calendar))
                : (LocalDate) Conversions.assign(value, Type.DATE);
        return new java.sql.Date(instant(date, calendar).toEpochMilli());
    }

    private static Time time(Object value, @Nullable Calendar calendar) {
        LocalTime time = value instanceof Instant instant && calendar != null
                ? LocalTime.ofInstant(instant, zone(calendar))
                : (LocalTime) Conversions.assign(value, Type.TIME);
        return new Time(
                time.atDate(LocalDate.EPOCH).atZone(zone(calendar)).toInstant().toEpochMilli());
    }

    /** The zone in which a {@code java.sql.Date} or {@code Time} shows its fields. */
    static ZoneId zone(@Nullable Calendar calendar) {
        return calendar == null
                ? ZoneId.systemDefault()
                : calendar.getTimeZone().toZoneId();
    }

    private static FeluccaException cannotRead(Type type, Class<?> wanted) {
        return new FeluccaException(SqlState.BAD_CAST, "cannot read " + type + " as " + wanted.getTypeName());
    }
}
