package io.felucca.sql.analyze;

import io.felucca.api.Type;
import io.felucca.spi.AggregateFunction;
import io.felucca.spi.Routine;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Gives a {@linkplain AggregateFunction#timed timed} aggregate the time that its call leaves out.
 *
 * <pre>
 * SELECT F(c.x) FROM s [ROWS 9] c, t  =>  SELECT F(c.x, c.ROWTIME) FROM s [ROWS 9] c, t
 * </pre>
 *
 * An item of FROM has a time if it is a stream, or else has exactly one TIMESTAMP column. The call takes the time of the
 * items that its arguments read, or if they have none, that of the others. There must be just one.
 */
final class RowTimes {
    private static final Set<String> WINDOW_BOUNDS = Set.of("WINDOW_START", "WINDOW_END");

    private enum Blank {
        TIME
    }

    private record Item(
            String alias, List<String> columns, @Nullable String time) {
        boolean has(SqlIdentifier name) {
            return name.isSimple()
                    ? columns.stream().anyMatch(name.getSimple()::equalsIgnoreCase)
                    : alias.equalsIgnoreCase(name.names.get(0));
        }
    }

    private RowTimes() {}

    /** The call with a blank for its time, if it leaves that out. What fills it is not known until FROM is valid. */
    static SqlBasicCall withBlank(SqlBasicCall call) {
        if (!(call.getOperator() instanceof PluginAggregateCall aggregate)
                || aggregate.overloads().stream().anyMatch(f -> f.parameters().size() == call.operandCount())
                || aggregate.overloads().stream().noneMatch(f -> isTimed(f, call.operandCount() + 1))) {
            return call;
        }
        List<SqlNode> operands = new ArrayList<>(call.getOperandList());
        operands.add(SqlLiteral.createSymbol(Blank.TIME, call.getParserPosition()));
        return new SqlBasicCall(aggregate, operands, call.getParserPosition(), call.getFunctionQuantifier());
    }

    private static boolean isTimed(Routine function, int parameters) {
        return function instanceof AggregateFunction aggregate
                && aggregate.timed()
                && function.parameters().size() == parameters;
    }

    /** Fills the blanks in the clauses of a select whose FROM is valid. */
    static void fill(SqlSelect select, SqlValidator validator) {
        List<SqlNode> nodes = new ArrayList<>();
        for (SqlNode clause : select.getOperandList()) {
            if (clause != select.getFrom()) {
                collect(clause, nodes);
            }
        }
        for (SqlNode node : nodes) {
            if (node instanceof SqlCall call && hasBlank(call)) {
                fill(call, times(call, items(select.getFrom(), validator)));
            }
        }
    }

    /** Deals with a blank that no select has filled. */
    static void requireFilled(SqlCall call) {
        if (hasBlank(call)) {
            fill(call, List.of());
        }
    }

    private static boolean hasBlank(SqlCall call) {
        return call.getOperator() instanceof PluginAggregateCall
                && call.operandCount() > 0
                && call.operand(call.operandCount() - 1) instanceof SqlLiteral last
                && last.getValue() == Blank.TIME;
    }

    private static void fill(SqlCall call, List<SqlIdentifier> times) {
        int last = call.operandCount() - 1;
        boolean optional = ((PluginAggregateCall) call.getOperator())
                .overloads().stream().anyMatch(f -> isTimed(f, last + 1) && f.acceptsNull(last));
        if (times.size() == 1) {
            call.setOperand(last, times.get(0));
        } else if (times.isEmpty() && optional) {
            call.setOperand(last, Syntax.cast(SqlLiteral.createNull(call.getParserPosition()), Type.TIMESTAMP));
        } else {
            String name = call.getOperator().getName();
            throw Syntax.invalid(
                    call,
                    name + " needs each row's time, and it is not clear which column has that. Give it as the last"
                            + " argument, as in " + name + "(..., ts). A subquery can select its stream's ROWTIME.");
        }
    }

    private static List<SqlIdentifier> times(SqlCall call, List<Item> items) {
        List<SqlNode> nodes = new ArrayList<>();
        collect(call, nodes);
        List<Item> timed = items.stream().filter(item -> item.time() != null).toList();
        List<Item> read = timed.stream()
                .filter(item -> nodes.stream().anyMatch(node -> node instanceof SqlIdentifier name && item.has(name)))
                .toList();
        SqlParserPos position = call.getParserPosition();
        return (read.isEmpty() ? timed : read)
                .stream()
                        .map(item ->
                                new SqlIdentifier(List.of(item.alias(), Objects.requireNonNull(item.time())), position))
                        .toList();
    }

    private static List<Item> items(@Nullable SqlNode from, SqlValidator validator) {
        return from == null
                ? List.of()
                : FromColumns.items(from)
                        .map(item -> {
                            SqlValidatorNamespace namespace = Objects.requireNonNull(validator.getNamespace(item));
                            return new Item(
                                    FromColumns.alias(item),
                                    namespace.getRowType().getFieldNames(),
                                    timeColumn(namespace));
                        })
                        .toList();
    }

    private static @Nullable String timeColumn(SqlValidatorNamespace namespace) {
        List<RelDataTypeField> fields = namespace.getRowType().getFieldList();
        SqlValidatorTable table = namespace.getTable();
        Source source = table == null ? null : table.unwrap(Source.class);
        int hidden = source == null ? fields.size() : source.relation().fields().size();
        if (hidden < fields.size() && SqlTypeUtil.isTimestamp(fields.get(hidden).getType())) {
            return fields.get(hidden).getName();
        }
        List<String> times = fields.stream()
                .filter(field -> SqlTypeUtil.isTimestamp(field.getType()))
                .map(RelDataTypeField::getName)
                .filter(name -> !WINDOW_BOUNDS.contains(name.toUpperCase(Locale.ROOT)))
                .toList();
        return times.size() == 1
                ? times.get(0)
                : times.stream().filter("ROWTIME"::equalsIgnoreCase).findFirst().orElse(null);
    }

    /** Adds a node and all that is under it, outside subqueries. */
    private static void collect(@Nullable SqlNode node, List<SqlNode> nodes) {
        if (node == null || node.isA(SqlKind.QUERY)) {
            return;
        }
        nodes.add(node);
        if (node instanceof SqlNodeList list) {
            list.forEach(item -> collect(item, nodes));
        } else if (node instanceof SqlCall call) {
            call.getOperandList().forEach(operand -> collect(operand, nodes));
        }
    }
}
