package io.felucca.sql.codegen;

import io.felucca.api.Bytes;
import io.felucca.api.FeluccaException;
import io.felucca.api.Type;
import io.felucca.sql.scalar.Casts;
import io.felucca.sql.scalar.Datetimes;
import io.felucca.sql.types.Types;
import io.felucca.value.Conversions;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Reads Calcite's literals. */
public final class Literals {
    private Literals() {}

    /** The literal as the Java class of its type's {@code Type.Kind}. */
    public static @Nullable Object value(RexLiteral literal) {
        if (literal.isNull()) {
            return null;
        }
        Type type = Types.fromCalcite(literal.getType());
        return switch (type.kind()) {
            case VARCHAR -> as(literal, String.class);
            case VARBINARY -> Bytes.wrap(as(literal, byte[].class));
            case DATE -> LocalDate.ofEpochDay(as(literal, Integer.class));
            case TIME -> LocalTime.ofNanoOfDay(as(literal, Integer.class) * 1_000_000L);
            case TIMESTAMP -> Instant.ofEpochMilli(as(literal, Long.class));
            case INTERVAL_MONTHS ->
                Period.ofMonths((int) Datetimes.months(as(literal, Long.class))).normalized();
            case INTERVAL_MILLIS -> Duration.ofMillis(as(literal, Long.class));
            default -> Conversions.assign(as(literal, Comparable.class), type);
        };
    }

    /** The value of a literal, or of casts around one, in another type. It is empty if that is NULL or fails. */
    static Optional<Object> fold(RexNode node, Type type) {
        try {
            Optional<Object> own = Optional.empty();
            if (node instanceof RexLiteral literal) {
                own = Optional.ofNullable(value(literal));
            } else if (node.isA(SqlKind.CAST) && node instanceof RexCall call && isPlainCast(call)) {
                RexNode operand = call.getOperands().get(0);
                Type from = Types.fromCalcite(operand.getType());
                own = fold(operand, from).map(value -> Casts.cast(value, from, Types.fromCalcite(node.getType())));
            }
            return own.map(value -> {
                Type from = Types.fromCalcite(node.getType());
                return Converter.sameForm(from, type) ? value : Casts.cast(value, from, type);
            });
        } catch (FeluccaException e) {
            // The failure belongs to the rows that reach the expression, and there may be none.
            return Optional.empty();
        }
    }

    private static boolean isPlainCast(RexCall call) {
        return call.getOperands().size() == 1
                && !SqlTypeUtil.isInterval(call.getType())
                && !SqlTypeUtil.isInterval(call.getOperands().get(0).getType());
    }

    private static <T> T as(RexLiteral literal, Class<T> javaClass) {
        return Objects.requireNonNull(literal.getValueAs(javaClass));
    }
}
