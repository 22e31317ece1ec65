package io.felucca.sql.analyze;

import io.felucca.api.FeluccaException;
import io.felucca.api.Type;
import io.felucca.planner.function.ClockFunctions;
import io.felucca.value.Conversions;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/** Respells the literals and functions of time as standard SQL over NOW() and milliseconds in UTC. */
final class TimeSpellings {
    private static final List<TimeUnit> FIXED_UNITS =
            List.of(TimeUnit.MILLISECOND, TimeUnit.SECOND, TimeUnit.MINUTE, TimeUnit.HOUR, TimeUnit.DAY, TimeUnit.WEEK);
    private static final List<TimeUnit> CALENDAR_UNITS = List.of(TimeUnit.MONTH, TimeUnit.QUARTER, TimeUnit.YEAR);

    private TimeSpellings() {}

    /** What a word that reads the clock stands for; null if it is another word. */
    static @Nullable SqlNode clock(String name, SqlParserPos position) {
        SqlNode now = ClockFunctions.NOW.createCall(position);
        return switch (name) {
            case "CURRENT_TIMESTAMP", "LOCALTIMESTAMP" -> now;
            case "CURRENT_DATE", "CURDATE" -> Syntax.cast(now, Type.DATE);
            case "CURRENT_TIME", "LOCALTIME", "CURTIME" -> Syntax.cast(now, Type.TIME);
            default -> null;
        };
    }

    static SqlNode literal(SqlUnknownLiteral literal) {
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

    /** What a call with this upper-case name stands for; null if it stays as it is. */
    static @Nullable SqlNode call(String name, SqlCall call) {
        SqlParserPos position = call.getParserPosition();
        return switch (name + "/" + call.operandCount()) {
            case "DATE/1" -> Syntax.cast(call.operand(0), Type.DATE);
            case "DATE_TRUNC/2" ->
                withUnit(call, (time, unit) -> SqlStdOperatorTable.FLOOR.createCall(position, time, unit));
            case "DATE_PART/2" ->
                withUnit(call, (time, unit) -> SqlStdOperatorTable.EXTRACT.createCall(position, unit, time));
            case "TIMESTAMPDIFF/3" -> difference(call);
            default -> clock(name, position);
        };
    }

    /** {@code f('hour', t)}, {@code f(HOUR, t)} and {@code f(t, HOUR)} are all in use. */
    private static SqlNode withUnit(SqlCall call, BiFunction<SqlNode, SqlNode, SqlNode> standard) {
        boolean quoted = call.operand(0) instanceof SqlCharStringLiteral && unit(call.operand(0)) != null;
        if (quoted && call.operand(1) instanceof SqlIntervalQualifier column) {
            // The grammar took a column with a name such as "day" for the unit.
            call.setOperand(1, new SqlIdentifier(column.getUnit().name(), column.getParserPosition()));
        }
        int side = unit(call.operand(0)) == null ? 1 : 0;
        if (side == 0 && call.operand(1) instanceof SqlIntervalQualifier) {
            throw Syntax.invalid(call, "either argument could be the unit. Put the unit first, in single quotes.");
        }
        TimeUnit unit = unit(call.operand(side));
        if (unit == null) {
            String name = call.getOperator().getName();
            throw Syntax.invalid(call, name + " takes a unit from MILLISECOND to YEAR, as in " + name + "('hour', ts)");
        }
        return standard.apply(call.operand(1 - side), new SqlIntervalQualifier(unit, null, call.getParserPosition()));
    }

    /** Calcite's TIMESTAMPDIFF is an INTEGER, which 25 days of milliseconds overflow. */
    private static @Nullable SqlNode difference(SqlCall call) {
        TimeUnit unit = unit(call.operand(0));
        if (unit == null || !FIXED_UNITS.contains(unit)) {
            return null;
        }
        SqlParserPos position = call.getParserPosition();
        SqlNode millis =
                SqlStdOperatorTable.MINUS.createCall(position, millis(call.operand(2)), millis(call.operand(1)));
        return SqlStdOperatorTable.DIVIDE.createCall(
                position, millis, SqlLiteral.createExactNumeric(unit.multiplier.toPlainString(), position));
    }

    private static SqlNode millis(SqlNode time) {
        return Syntax.cast(Syntax.cast(time, Type.TIMESTAMP), Type.BIGINT);
    }

    private static @Nullable TimeUnit unit(SqlNode node) {
        String word = "";
        if (node instanceof SqlIntervalQualifier unit) {
            word = unit.timeFrameName == null ? unit.getUnit().name() : unit.timeFrameName;
        } else if (node instanceof SqlIdentifier name && name.isSimple()) {
            word = name.getSimple();
        } else if (node instanceof SqlCharStringLiteral text) {
            word = text.getValueAs(String.class);
        }
        for (List<TimeUnit> units : List.of(FIXED_UNITS, CALENDAR_UNITS)) {
            for (TimeUnit unit : units) {
                if (unit.name().equalsIgnoreCase(word) || word.equalsIgnoreCase("SQL_TSI_" + unit)) {
                    return unit;
                }
            }
        }
        return null;
    }
}
