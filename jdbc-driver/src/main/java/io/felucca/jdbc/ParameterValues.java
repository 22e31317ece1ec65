package io.felucca.jdbc;

import io.felucca.api.Bytes;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.api.Vectors;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.sql.Time;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns an application's object into one of the forms that {@link io.felucca.value.Conversions} takes. */
final class ParameterValues {
    private ParameterValues() {}

    /** The first {@code length} bytes or characters of an {@link InputStream} or a {@link Reader}. */
    record Prefix(Object source, long length) {}

    /**
     * The result shares nothing mutable with the object.
     *
     * @param target the type that it will be converted to
     * @param calendar the zone in which a date or a time of day is meant, if the application gave one
     */
    static Object of(Object value, Type target, @Nullable Calendar calendar) throws SQLException {
        if (value instanceof Number
                || value instanceof String
                || value instanceof Boolean
                || value instanceof Instant
                || value instanceof LocalDate
                || value instanceof LocalTime
                || value instanceof Duration
                || value instanceof Period) {
            return value;
        } else if (value instanceof byte[] bytes) {
            return Bytes.copyOf(bytes);
        } else if (value instanceof float[] numbers && target.isVector()) {
            return Vectors.of(numbers);
        } else if (value instanceof java.util.Date date) {
            return legacyTime(date, target, calendar);
        } else if (value instanceof LocalDateTime time) {
            return time.toInstant(ZoneOffset.UTC);
        } else if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        } else if (value instanceof ZonedDateTime time) {
            return time.toInstant();
        } else if (value instanceof Calendar time) {
            return time.toInstant();
        } else if (value instanceof CharSequence || value instanceof Character || value instanceof UUID) {
            return value.toString();
        } else if (value instanceof Array array) {
            return of(array.getArray(), target, calendar);
        } else if (value instanceof Collection<?> collection) {
            return elements(collection.toArray(), target);
        } else if (value.getClass().isArray()) {
            return elements(value, target);
        }
        try {
            return large(value);
        } catch (IOException e) {
            throw new FeluccaException(SqlState.IO, "cannot read the value: " + e.getMessage(), e);
        }
    }

    private static Object legacyTime(java.util.Date value, Type target, @Nullable Calendar calendar) {
        @SuppressWarnings("JavaUtilDate") // JDBC's own classes extend it, and two of them refuse toInstant().
        Instant instant = Instant.ofEpochMilli(value.getTime());
        ZonedDateTime local = instant.atZone(ResultValues.zone(calendar));
        if (value instanceof Time || (calendar != null && target.kind() == Type.Kind.TIME)) {
            return local.toLocalTime();
        } else if (value instanceof java.sql.Date date) {
            if (calendar == null) {
                return date.toLocalDate();
            }
            LocalDate day = local.toLocalDate();
            return target.kind() == Type.Kind.TIMESTAMP
                    ? day.atStartOfDay(local.getZone()).toInstant()
                    : day;
        } else if (calendar != null && target.kind() == Type.Kind.DATE) {
            return local.toLocalDateTime().toInstant(ZoneOffset.UTC);
        }
        return instant;
    }

    private static List<@Nullable Object> elements(Object array, Type target) throws SQLException {
        Type elementType = Objects.requireNonNullElse(target.element(), target);
        List<@Nullable Object> elements = new ArrayList<>();
        for (int i = 0; i < java.lang.reflect.Array.getLength(array); i++) {
            Object element = java.lang.reflect.Array.get(array, i);
            elements.add(element == null ? null : of(element, elementType, null));
        }
        return elements;
    }

    private static Object large(Object value) throws SQLException, IOException {
        if (value instanceof Prefix prefix) {
            return prefix(prefix);
        } else if (value instanceof InputStream in) {
            return Bytes.wrap(in.readAllBytes());
        } else if (value instanceof Reader in) {
            StringWriter text = new StringWriter();
            in.transferTo(text);
            return text.toString();
        } else if (value instanceof Blob blob) {
            try (InputStream in = blob.getBinaryStream()) {
                return large(in);
            }
        } else if (value instanceof Clob clob) {
            try (Reader in = clob.getCharacterStream()) {
                return large(in);
            }
        }
        return Media.encode(value)
                .orElseThrow(() -> new FeluccaException(
                        SqlState.BAD_CAST, "a " + value.getClass().getName() + " is not a SQL value"));
    }

    private static Object prefix(Prefix prefix) throws IOException {
        long length = prefix.length();
        if (length < 0 || length > Integer.MAX_VALUE) {
            throw new FeluccaException(SqlState.OUT_OF_RANGE, "the length " + length + " is out of range");
        }
        if (prefix.source() instanceof InputStream in) {
            byte[] bytes = in.readNBytes((int) length);
            requireWhole(bytes.length, length);
            return Bytes.wrap(bytes);
        }
        StringBuilder text = new StringBuilder();
        char[] buffer = new char[8192];
        int read = 0;
        while (read >= 0 && text.length() < length) {
            read = ((Reader) prefix.source()).read(buffer, 0, (int) Math.min(buffer.length, length - text.length()));
            text.append(buffer, 0, Math.max(read, 0));
        }
        requireWhole(text.length(), length);
        return text.toString();
    }

    private static void requireWhole(int found, long length) {
        if (found < length) {
            throw new FeluccaException(
                    SqlState.BAD_DATA, "the input ended at " + found + ", short of its stated length of " + length);
        }
    }
}
