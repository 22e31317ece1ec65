package io.felucca.sql.analyze;

import io.felucca.api.SqlState;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a FROM shows: hidden ones are left out, and those that USING or NATURAL joins on appear once. It
 * writes each {@code *} and each such join out in full, since Calcite knows no hidden columns, and finds a joined column
 * by its bare name only in some clauses.
 */
final class FromColumns {
    /** A column whose value is that of the first of its sources that is not NULL. Only FULL JOIN gives it two. */
    private record Column(String name, List<SqlIdentifier> sources, boolean joined) {
        SqlNode value(SqlParserPos position) {
            List<SqlNode> values = sources.stream()
                    .<SqlNode>map(source -> new SqlIdentifier(source.names, position))
                    .toList();
            return values.size() == 1 ? values.get(0) : Coalesce.INSTANCE.createCall(position, values);
        }
    }

    private final IdentityHashMap<SqlNode, List<Column>> joins = new IdentityHashMap<>();

    /** Gives a join an ON in place of USING or NATURAL. Both of its sides are valid. */
    void spellOut(SqlJoin join, SqlValidator validator) {

        List<Column> left = new ArrayList<>(columns(join.getLeft(), validator));
        List<Column> right = new ArrayList<>(columns(join.getRight(), validator));
        SqlParserPos position = join.getParserPosition();
        List<Column> columns = new ArrayList<>();
        SqlNode condition = null;
        for (SqlIdentifier name : joinedNames(join, left, right)) {
            Column first = take(left, name, "left");
            Column second = take(right, name, "right");
            SqlParserPos at = name.getParserPosition();
            SqlNode equal = SqlStdOperatorTable.EQUALS.createCall(at, first.value(at), second.value(at));
            condition = condition == null ? equal : SqlStdOperatorTable.AND.createCall(at, condition, equal);
            columns.add(joined(join, first, second));
        }
        if (condition != null || (join.isNatural() && join.getCondition() == null)) {
            join.setOperand(1, SqlLiteral.createBoolean(false, position));
            join.setOperand(4, JoinConditionType.ON.symbol(position));
            join.setOperand(5, condition == null ? SqlLiteral.createBoolean(true, position) : condition);
        }
        columns.addAll(left);
        columns.addAll(right);
        joins.put(join, columns);
        join.setOperand(5, qualified(join.getCondition(), columns));
    }

    /**
     * Expands the stars of a select whose FROM is valid, and qualifies the bare names of joined columns.
     *
     * @param repeatLabels whether columns may share a label, as only those of a result can
     */
    void spellOut(SqlSelect select, SqlValidator validator, boolean repeatLabels) {
        SqlNode from = select.getFrom();
        if (from == null) {
            return;
        }
        List<Column> columns = columns(from, validator);
        List<SqlNode> items = new ArrayList<>();
        Set<String> labels = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (SqlNode item : select.getSelectList()) {
            if (!Syntax.isStar(item)) {
                SqlNode value = Objects.requireNonNull(qualified(item, columns));
                items.add(value != item && value instanceof SqlCall ? Syntax.as(value, item.toString()) : value);
                continue;
            }
            for (Column column : columns(starred((SqlIdentifier) item, from), validator)) {
                String label = repeatLabels
                        ? column.name()
                        : SqlValidatorUtil.uniquify(column.name(), labels, SqlValidatorUtil.EXPR_SUGGESTER);
                items.add(Syntax.as(column.value(item.getParserPosition()), label));
            }
        }
        select.getSelectList().clear();
        select.getSelectList().addAll(items);
        select.setWhere(qualified(select.getWhere(), columns));
        select.setHaving(qualified(select.getHaving(), columns));
        select.setQualify(qualified(select.getQualify(), columns));
        qualified(select.getGroup(), columns);
        qualified(select.getWindowList(), columns);
        if (select.hasOrderBy()) {
            qualified(select.getOrderList(), orderColumns(select, columns, validator));
        }
    }

    /** In ORDER BY a label comes before a column, and a column that is selected twice is not ambiguous. */
    private static List<Column> orderColumns(SqlSelect select, List<Column> columns, SqlValidator validator) {
        Map<String, List<SqlNode>> labelled = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (SqlNode item : select.getSelectList()) {
            labelled.computeIfAbsent(SqlValidatorUtil.alias(item, 0), label -> new ArrayList<>())
                    .add(SqlUtil.stripAs(item));
        }
        List<Column> result = new ArrayList<>(columns);
        result.removeIf(column -> labelled.containsKey(column.name()));
        labelled.forEach((label, values) -> {
            if (values.size() > 1 && values.stream().allMatch(SqlIdentifier.class::isInstance)) {
                List<SqlIdentifier> sources = values.stream()
                        .map(value -> validator.getWhereScope(select).fullyQualify((SqlIdentifier) value).identifier)
                        .toList();
                if (sources.stream().allMatch(source -> source.names.equals(sources.get(0).names))) {
                    result.add(new Column(label, sources.subList(0, 1), true));
                }
            }
        });
        return result;
    }

    /** The part of a FROM whose columns a star stands for. */
    private static SqlNode starred(SqlIdentifier star, SqlNode from) {
        if (star.names.size() == 1) {
            return from;
        }
        String table = star.names.get(star.names.size() - 2);
        return items(from)
                .filter(item -> alias(item).equalsIgnoreCase(table))
                .findFirst()
                .orElseThrow(() -> Syntax.position(star)
                        .error(SqlState.NOT_FOUND, "nothing in FROM is called " + table + " here."));
    }

    static Stream<SqlNode> items(SqlNode from) {
        return from instanceof SqlJoin join
                ? Stream.concat(items(join.getLeft()), items(join.getRight()))
                : Stream.of(from);
    }

    /** The validator has given an alias to every item that had none. */
    static String alias(SqlNode item) {
        return item.getKind() == SqlKind.LATERAL
                ? alias(((SqlCall) item).operand(0))
                : Objects.requireNonNull(SqlValidatorUtil.alias(item));
    }

    private List<Column> columns(SqlNode from, SqlValidator validator) {
        if (from instanceof SqlJoin) {
            return Objects.requireNonNull(joins.get(from));
        }
        SqlValidatorNamespace namespace = Objects.requireNonNull(validator.getNamespace(from));
        String alias = alias(from);
        List<String> names = namespace.getRowType().getFieldNames();
        SqlValidatorTable table = namespace.getTable();
        Source source = table == null ? null : table.unwrap(Source.class);
        return names
                .subList(
                        0,
                        source == null
                                ? names.size()
                                : source.relation().fields().size())
                .stream()
                .map(name ->
                        new Column(name, List.of(new SqlIdentifier(List.of(alias, name), SqlParserPos.ZERO)), false))
                .toList();
    }

    private static List<SqlIdentifier> joinedNames(SqlJoin join, List<Column> left, List<Column> right) {
        if (!join.isNatural() && join.getCondition() instanceof SqlNodeList using) {
            return using.stream().map(SqlIdentifier.class::cast).toList();
        }
        boolean natural = join.isNatural() && join.getCondition() == null;
        return left.stream()
                .filter(column -> natural && !named(right, column.name()).isEmpty())
                .map(column -> new SqlIdentifier(column.name(), join.getParserPosition()))
                .toList();
    }

    private static Column take(List<Column> columns, SqlIdentifier name, String side) {
        List<Column> found = named(columns, name.getSimple());
        if (found.size() != 1) {
            throw Syntax.invalid(
                    name,
                    "the " + side + " side of this join has " + (found.isEmpty() ? "no" : "more than one") + " column "
                            + name + " to join on. Write the condition with ON.");
        }
        columns.removeIf(column -> column.name().equalsIgnoreCase(name.getSimple()));
        return found.get(0);
    }

    private static Column joined(SqlJoin join, Column left, Column right) {
        List<SqlIdentifier> sources = new ArrayList<>();
        switch (join.getJoinType()) {
            case RIGHT -> sources.addAll(right.sources());
            case FULL -> {
                sources.addAll(left.sources());
                sources.addAll(right.sources());
            }
            default -> sources.addAll(left.sources());
        }
        return new Column(left.name(), sources, true);
    }

    /** The expression, changed in place, with each bare name of a joined column replaced by its value. */
    private static @Nullable SqlNode qualified(@Nullable SqlNode node, List<Column> columns) {
        if (node == null || node.isA(SqlKind.QUERY) || columns.stream().noneMatch(Column::joined)) {
            return node;
        } else if (node instanceof SqlIdentifier name && name.isSimple()) {
            List<Column> found = named(columns, name.getSimple());
            return found.size() == 1 && found.get(0).joined() ? found.get(0).value(name.getParserPosition()) : node;
        } else if (node instanceof SqlNodeList list) {
            for (int i = 0; i < list.size(); i++) {
                SqlNode item = qualified(list.get(i), columns);
                if (item != list.get(i)) {
                    list.set(i, item);
                }
            }
        } else if (node instanceof SqlCall call) {
            for (int i = 0; i < (call.getKind() == SqlKind.AS ? 1 : call.operandCount()); i++) {
                SqlNode operand = qualified(call.operand(i), columns);
                if (operand != call.operand(i)) {
                    call.setOperand(i, operand);
                }
            }
        }
        return node;
    }

    private static List<Column> named(List<Column> columns, String name) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .toList();
    }
}
