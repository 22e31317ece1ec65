package io.felucca.sql.codegen;

import io.felucca.api.Bytes;
import io.felucca.api.Type;
import io.felucca.sql.scalar.Datetimes;
import io.felucca.value.Conversions;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/** Converts values to and from the forms that Calcite's own functions work on. */
final class CalciteValues {
    private CalciteValues() {}

    static @Nullable Object toCalcite(@Nullable Object value, Type type) {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case TINYINT -> Byte.valueOf(((Long) value).byteValue());
            case SMALLINT -> Short.valueOf(((Long) value).shortValue());
            case INTEGER -> Integer.valueOf(((Long) value).intValue());
            case REAL -> Float.valueOf(((Double) value).floatValue());
            case DATE -> Integer.valueOf((int) ((LocalDate) value).toEpochDay());
            case TIME -> Integer.valueOf((int) (((LocalTime) value).toNanoOfDay() / 1_000_000));
            case TIMESTAMP -> Long.valueOf(((Instant) value).toEpochMilli());
            case INTERVAL_MONTHS -> Integer.valueOf((int) ((Period) value).toTotalMonths());
            case INTERVAL_MILLIS -> Long.valueOf(((Duration) value).toMillis());
            case VARBINARY -> new ByteString(((Bytes) value).array());
            case ARRAY -> elements(value, element -> toCalcite(element, Objects.requireNonNull(type.element())));
            case BOOLEAN, BIGINT, DOUBLE, DECIMAL, VARCHAR, ABSTRACT -> value;
        };
    }

    /** The result is canonical. Text keeps its length, as Calcite's estimates of lengths are not all right. */
    static @Nullable Object fromCalcite(@Nullable Object value, Type type) {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case DATE -> Conversions.assign(LocalDate.ofEpochDay(((Number) value).longValue()), type);
            case TIME -> LocalTime.ofNanoOfDay(Datetimes.timeOfDay(((Number) value).longValue()) * 1_000_000);
            case INTERVAL_MONTHS -> Period.ofMonths(((Number) value).intValue()).normalized();
            case INTERVAL_MILLIS -> Duration.ofMillis(((Number) value).longValue());
            case VARCHAR -> value.toString();
            case VARBINARY -> Bytes.wrap(((ByteString) value).getBytes());
            case ARRAY ->
                Collections.unmodifiableList(
                        elements(value, element -> fromCalcite(element, Objects.requireNonNull(type.element()))));
            default -> Conversions.assign(value, type);
        };
    }

    private static List<@Nullable Object> elements(Object array, Function<@Nullable Object, @Nullable Object> convert) {
        List<@Nullable Object> converted = new ArrayList<>();
        for (Object element : (List<?>) array) {
            converted.add(convert.apply(element));
        }
        return converted;
    }
}
