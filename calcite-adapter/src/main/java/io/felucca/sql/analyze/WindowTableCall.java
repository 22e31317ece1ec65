package io.felucca.sql.analyze;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.value.Timestamps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.SqlParserUtil;

/**
 * Reads a call of TUMBLE, HOP or SESSION in FROM, and respells it as a subquery that the validator can check.
 *
 * <pre>
 * TUMBLE(TABLE s, DESCRIPTOR(ts), size)  =>  SELECT *, bound(ts) AS window_start, bound(ts) AS window_end FROM s
 * </pre>
 */
final class WindowTableCall {
    /** Each function's parameters, in order. */
    private static final Map<String, List<String>> PARAMETERS = Map.of(
            "TUMBLE", List.of("DATA", "TIMECOL", "SIZE", "OFFSET"),
            "HOP", List.of("DATA", "TIMECOL", "SLIDE", "SIZE", "OFFSET"),
            "SESSION", List.of("DATA", "TIMECOL", "KEY", "GAP"));

    private static final Map<String, String> USAGE = Map.of(
            "TUMBLE", "TUMBLE(TABLE s, DESCRIPTOR(ts), size [, offset])",
            "HOP", "HOP(TABLE s, DESCRIPTOR(ts), slide, size [, offset])",
            "SESSION", "SESSION(TABLE s [PARTITION BY k], DESCRIPTOR(ts), gap)");

    /** Each row is repeated for each of its windows. */
    private static final long MOST_WINDOWS_OF_A_ROW = 100_000;

    private final SqlCall call;
    private final String function;
    private final Map<String, SqlNode> arguments = new HashMap<>();

    private WindowTableCall(SqlCall call) {
        this.call = call;
        this.function = nameOf(call);
        List<String> parameters = new ArrayList<>(Objects.requireNonNull(PARAMETERS.get(function)));
        if (call.operandCount() < 4) {
            parameters.remove("KEY");
        }
        for (int i = 0; i < call.operandCount(); i++) {
            SqlNode value = call.operand(i);
            String name = i < parameters.size() ? parameters.get(i) : "";
            if (value instanceof SqlCall named && value.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
                name = named.operand(1).toString().toUpperCase(Locale.ROOT);
                name = function.equals("SESSION") && name.equals("SIZE") ? "GAP" : name;
                value = named.operand(0);
            }
            if (!parameters.contains(name) || arguments.put(name, value) != null) {
                throw misuse(call.operand(i), function + " takes no such argument");
            }
        }
    }

    private static String nameOf(SqlCall call) {
        return call.getOperator().getName().toUpperCase(Locale.ROOT);
    }

    static boolean is(SqlCall call) {
        return PARAMETERS.containsKey(nameOf(call));
    }

    /** The subquery that stands for a call. It is yet to be prepared. */
    static SqlSelect respell(SqlCall call) {
        return new WindowTableCall(call).select();
    }

    private SqlSelect select() {
        SqlNode data = argument("DATA");
        List<SqlNode> columns = descriptor(argument("TIMECOL"));
        if (columns.size() != 1) {
            throw misuse(argument("TIMECOL"), "one column gives the time");
        }
        if (data instanceof SqlCall partitioned && data.getKind() == SqlKind.SET_SEMANTICS_TABLE) {
            if (!function.equals("SESSION")
                    || !partitioned.<SqlNodeList>operand(2).isEmpty()) {
                throw misuse(data, "only SESSION takes PARTITION BY, and none takes ORDER BY");
            }
            columns.addAll(partitioned.<SqlNodeList>operand(1));
            data = partitioned.operand(0);
        }
        if (arguments.containsKey("KEY")) {
            columns.addAll(descriptor(argument("KEY")));
        }
        if (!data.isA(SqlKind.QUERY)) {
            throw misuse(data, "the rows come from TABLE name, or from a subquery");
        }
        SqlParserPos position = call.getParserPosition();
        WindowBound bound = new WindowBound(function, windows());
        List<SqlNode> items = new ArrayList<>(List.of(SqlIdentifier.star(position)));
        for (String label : List.of("window_start", "window_end")) {
            items.add(Syntax.as(
                    bound.createCall(
                            position,
                            columns.stream()
                                    .map(column -> column.clone(column.getParserPosition()))
                                    .toList()),
                    label));
        }
        return Syntax.select(
                items, data.getKind() == SqlKind.EXPLICIT_TABLE ? ((SqlCall) data).operand(0) : data, null);
    }

    private WindowSpec.Reporting windows() {
        if (function.equals("SESSION")) {
            return new WindowSpec.Session(List.of(), size("GAP"));
        }
        long size = size("SIZE");
        long slide = function.equals("HOP") ? size("SLIDE") : size;
        if (size / slide > MOST_WINDOWS_OF_A_ROW) {
            throw Syntax.position(call)
                    .error(
                            SqlState.OVER_LIMIT,
                            "this would put each row in more than " + MOST_WINDOWS_OF_A_ROW
                                    + " windows. Use a longer slide.");
        }
        // These windows start at the multiples of the slide, where periodic ones end.
        long offset = arguments.containsKey("OFFSET") ? millis(argument("OFFSET")) : 0;
        return new WindowSpec.Periodic(size, slide, Math.floorMod(offset + size, slide), null);
    }

    private SqlNode argument(String name) {
        SqlNode value = arguments.get(name);
        if (value == null) {
            throw misuse(call, function + " lacks its " + name);
        }
        return value;
    }

    private List<SqlNode> descriptor(SqlNode value) {
        if (value instanceof SqlCall list
                && nameOf(list).equals("DESCRIPTOR")
                && list.getOperandList().stream()
                        .allMatch(name -> name instanceof SqlIdentifier column && !column.isStar())) {
            return new ArrayList<>(list.getOperandList());
        }
        throw misuse(value, "columns are named in DESCRIPTOR(...)");
    }

    private long size(String name) {
        long millis = millis(argument(name));
        if (millis <= 0) {
            throw Syntax.invalid(argument(name), "a window's size must be greater than 0");
        }
        return millis;
    }

    private long millis(SqlNode value) {
        if (value instanceof SqlCall negated && value.getKind() == SqlKind.MINUS_PREFIX) {
            return -millis(negated.operand(0));
        }
        if (value instanceof SqlIntervalLiteral literal
                && literal.getValue() instanceof SqlIntervalLiteral.IntervalValue interval
                && !interval.getIntervalQualifier().isYearMonth()) {
            long millis =
                    SqlParserUtil.intervalToMillis(interval.getIntervalLiteral(), interval.getIntervalQualifier());
            if (Math.abs(millis) <= Timestamps.MAX - Timestamps.MIN) {
                return interval.getSign() * millis;
            }
        }
        throw misuse(value, "a length of time is a literal of milliseconds to weeks, as in INTERVAL '10' SECOND");
    }

    private FeluccaException misuse(SqlNode where, String cause) {
        return Syntax.invalid(where, cause + ". Write " + USAGE.get(function) + ".");
    }
}
