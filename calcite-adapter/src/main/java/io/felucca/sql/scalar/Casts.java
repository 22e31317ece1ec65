package io.felucca.sql.scalar;

import io.felucca.api.Bytes;
import io.felucca.api.Type;
import io.felucca.value.Conversions;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where CAST differs from storing a value in a column: it cuts text and bytes to fit. */
public final class Casts {
    private Casts() {}

    public static Object cast(Object value, Type from, Type to) {
        if (to.kind() == Type.Kind.VARCHAR) {
            if (value instanceof String text) {
                return to.precision() == Type.UNLIMITED ? text : Strings.left(text, to.precision());
            } else if (value instanceof Boolean truth) {
                return Conversions.assign(truth ? "TRUE" : "FALSE", to);
            }
        }

        if (value instanceof Bytes bytes && to.precision() != Type.UNLIMITED && to.kind() == Type.Kind.VARBINARY) {
            return Bytes.wrap(Arrays.copyOf(bytes.array(), Math.min(bytes.length(), to.precision())));
        }
        if (value instanceof Number number && to.kind() == Type.Kind.BOOLEAN) {
            return number.doubleValue() != 0;
        }
        if (value instanceof LocalTime time && to.kind() == Type.Kind.TIMESTAMP) {
            return LocalDate.EPOCH.atTime(time).toInstant(ZoneOffset.UTC);
        }
        if (value instanceof List<?> elements && from.element() != null && to.element() != null) {
            List<@Nullable Object> converted = new ArrayList<>(elements.size());
            for (Object element : elements) {
                converted.add(element == null ? null : cast(element, from.element(), to.element()));
            }
            return Collections.unmodifiableList(converted);
        }
        return Conversions.assign(value, from, to);
    }

    /** The type in which values of two types are compared, which holds both wherever one type can. */
    public static Type common(Type a, Type b) {
        if (a.kind() == b.kind()) {
            return switch (a.kind()) {
                case DECIMAL -> commonDecimal(a, b);
                case VARCHAR -> Type.VARCHAR;
                case VARBINARY -> Type.VARBINARY;
                case ARRAY ->
                    Type.arrayOf(common(Objects.requireNonNull(a.element()), Objects.requireNonNull(b.element())));
                default -> a.isVector() ? Type.VECTOR : a;
            };
        } else if (a.kind() == Type.Kind.VARCHAR || b.kind() == Type.Kind.VARCHAR) {
            return a.kind() == Type.Kind.VARCHAR ? b : a;
        } else if (a.kind() == Type.Kind.TIMESTAMP || b.kind() == Type.Kind.TIMESTAMP) {
            return Type.TIMESTAMP;
        } else if (a.isFloatingPoint() || b.isFloatingPoint()) {
            return Type.DOUBLE;
        } else if (a.kind() == Type.Kind.DECIMAL || b.kind() == Type.Kind.DECIMAL) {
            return commonDecimal(a, b);
        }
        return a.isInteger() || b.isInteger() ? Type.BIGINT : a;
    }

    /** It may have more digits than a column can: it is only ever compared. */
    private static Type commonDecimal(Type a, Type b) {
        int scale = Math.max(a.scale(), b.scale());
        return Type.decimal(Math.max(wholeDigits(a), wholeDigits(b)) + scale, scale);
    }

    private static int wholeDigits(Type type) {
        return type.kind() == Type.Kind.DECIMAL ? type.precision() - type.scale() : 19;
    }
}
