package io.felucca.sql.analyze;

import io.felucca.api.FeluccaException;
import io.felucca.api.Type;
import io.felucca.planner.function.ClockFunctions;
import io.felucca.sql.parse.Dialect;
import io.felucca.value.Conversions;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlJdbcFunctionCall;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Respells one node of an expression, whose operands are done, as the validator needs it. */
final class Spellings {
    private static final List<TimeUnit> TRUNCATIONS = List.of(
            TimeUnit.YEAR,
            TimeUnit.QUARTER,
            TimeUnit.MONTH,
            TimeUnit.WEEK,
            TimeUnit.DAY,
            TimeUnit.HOUR,
            TimeUnit.MINUTE,
            TimeUnit.SECOND);

    /** Calcite gives these their first argument's type, which must have no limit for their result to fit it. */
    private static final List<String> JOINS_TEXT = List.of("STRING_AGG", "LISTAGG", "GROUP_CONCAT");

    private final Functions functions;
    private final ParameterTypes parameters;

    Spellings(Functions functions, ParameterTypes parameters) {
        this.functions = functions;
        this.parameters = parameters;
    }

    SqlNode respell(SqlNode node) {
        if (node instanceof SqlIdentifier name) {
            return name(name);
        } else if (node instanceof SqlUnknownLiteral literal) {
            return timeLiteral(literal);
        } else if (node instanceof SqlCharStringLiteral text) {
            // A literal that names a character set could not be compared with other text.
            return SqlLiteral.createCharString(text.getValueAs(String.class), text.getParserPosition());
        } else if (node instanceof SqlDynamicParam parameter) {
            parameters.add(parameter);
        } else if (node instanceof SqlBasicCall call) {
            return call(call);
        }
        return node;
    }

    /** Checks the number after LIMIT or OFFSET. */
    @Nullable
    SqlNode rowCount(@Nullable SqlNode count) {
        if (count instanceof SqlDynamicParam parameter) {
            parameters.add(parameter);
            parameters.fix(parameter, Type.INTEGER);
        } else if (count instanceof SqlNumericLiteral number) {
            BigDecimal value = number.getValueAs(BigDecimal.class);
            if (!number.isInteger()
                    || value.scale() != 0
                    || value.toBigInteger().bitLength() > 63) {
                throw Syntax.invalid(count, "LIMIT and OFFSET take a whole number that fits a BIGINT");
            }
        }
        return count;
    }

    private static SqlNode name(SqlIdentifier name) {
        if (Dialect.readsClock(name)) {
            return Objects.requireNonNull(clock(name.getSimple().toUpperCase(Locale.ROOT), name.getParserPosition()));
        }
        // The validator knows a table by its alias alone, so schema.table.column loses its schema.
        return name.names.size() == 3 ? name.getComponent(1, 3) : name;
    }

    private static @Nullable SqlNode clock(String name, SqlParserPos position) {
        SqlNode now = ClockFunctions.NOW.createCall(position);
        return switch (name) {
            case "CURRENT_TIMESTAMP", "LOCALTIMESTAMP", "{FN NOW}" -> now;
            case "CURRENT_DATE", "CURDATE", "{FN CURDATE}" -> Syntax.cast(now, Type.DATE);
            case "CURRENT_TIME", "LOCALTIME", "CURTIME", "{FN CURTIME}" -> Syntax.cast(now, Type.TIME);
            default -> null;
        };
    }

    private static SqlNode timeLiteral(SqlUnknownLiteral literal) {
        SqlParserPos position = literal.getParserPosition();
        String text = literal.getValue();
        String type = literal.tag;
        if (type.equals("UUID") || type.startsWith("TIME WITH")) {
            throw Syntax.unsupported(literal, "the type " + type);
        }
        try {
            if (type.equals("DATE")) {
                LocalDate date = (LocalDate) Conversions.assign(text, Type.DATE);
                return SqlLiteral.createDate(DateString.fromDaysSinceEpoch((int) date.toEpochDay()), position);
            } else if (type.equals("TIME")) {
                int millis = ((LocalTime) Conversions.assign(text, Type.TIME)).get(ChronoField.MILLI_OF_DAY);
                return SqlLiteral.createTime(TimeString.fromMillisOfDay(millis), 3, position);
            }
            long millis = ((Instant) Conversions.assign(text, Type.TIMESTAMP)).toEpochMilli();
            return SqlLiteral.createTimestamp(
                    SqlTypeName.TIMESTAMP, TimestampString.fromMillisSinceEpoch(millis), 3, position);
        } catch (FeluccaException e) {
            throw e.at(Syntax.position(literal).toString());
        }
    }

    private SqlNode call(SqlBasicCall call) {
        if (call.getOperator() instanceof Modifications.Assignment assignment) {
            SqlNode value = call.operand(0);
            if (value instanceof SqlDynamicParam parameter) {
                parameters.assign(parameter, assignment.column);
            }
            return SqlUtil.isNullLiteral(value, false) ? Syntax.cast(value, assignment.column.type()) : value;
        }
        String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
        SqlParserPos position = call.getParserPosition();
        boolean named = call.getOperator() instanceof SqlUnresolvedFunction;
        SqlNode clock = named || call.getOperator() instanceof SqlJdbcFunctionCall ? clock(name, position) : null;
        if (clock != null) {
            return clock;
        } else if (name.equals("DATE_TRUNC") && call.operandCount() == 2) {
            return truncation(call);
        } else if (name.equals("DAY") && named) {
            return SqlStdOperatorTable.DAYOFMONTH.createCall(position, call.getOperandList());
        } else if (name.equals("DATE") && call.operandCount() == 1) {
            return Syntax.cast(call.operand(0), Type.DATE);
        }
        if (JOINS_TEXT.contains(name) && call.operandCount() > 0) {
            call.setOperand(0, Syntax.cast(call.operand(0), Type.VARCHAR));
        }
        functions.resolve(call);
        return call;
    }

    /** {@code DATE_TRUNC('hour', t)}, {@code DATE_TRUNC(HOUR, t)} and {@code DATE_TRUNC(t, HOUR)} are all in use. */
    private static SqlNode truncation(SqlCall call) {
        for (int side : new int[] {0, 1}) {
            String word = unitName(call.operand(side));
            for (TimeUnit unit : TRUNCATIONS) {
                if (unit.name().equalsIgnoreCase(word)) {
                    SqlParserPos position = call.getParserPosition();
                    return SqlStdOperatorTable.FLOOR.createCall(
                            position, call.operand(1 - side), new SqlIntervalQualifier(unit, null, position));
                }
            }
        }
        throw Syntax.invalid(call, "DATE_TRUNC takes a unit from SECOND to YEAR, as in DATE_TRUNC('hour', ts)");
    }

    private static String unitName(SqlNode node) {
        if (node instanceof SqlIntervalQualifier unit) {
            return unit.timeFrameName == null ? unit.getUnit().name() : unit.timeFrameName;
        } else if (node instanceof SqlIdentifier name) {
            return Util.last(name.names);
        }
        return node instanceof SqlCharStringLiteral text ? text.getValueAs(String.class) : "";
    }
}
