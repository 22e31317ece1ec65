package io.felucca.sql.analyze;

import io.felucca.planner.rel.Form;
import io.felucca.sql.parse.Position;
import io.felucca.sql.parse.WindowClause;
import io.felucca.sql.parse.Windowed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSampleSpec;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a syntax tree, in place, into one that Calcite's validator knows: windows move into {@link Sources}, the form
 * is taken out, and each expression is respelt.
 */
final class Preparation {
    /** What a subquery with no alias is called. */
    private static final String SUBQUERY = "subquery";

    private final Sources sources;
    private final Spellings spellings;
    private final Function<SqlNode, RelRoot> converter;

    /** A tree can reach one node by several paths, as the subject of a CASE does. */
    private final IdentityHashMap<SqlNode, SqlNode> done = new IdentityHashMap<>();

    private final List<String> namedQueries = new ArrayList<>();

    /** The items of WITH that are in scope and have been prepared. */
    private final List<SqlWithItem> scope = new ArrayList<>();

    private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Position> calls = new HashMap<>();
    private @Nullable SqlSelect outermost;
    private @Nullable Position join;
    private @Nullable Position orderBy;
    private Form form = Form.PLAIN;

    /** Whether a SELECT other than the outermost says STREAM. */
    private boolean streamInside;

    /** The converter is for the subqueries that are read as streams, whose columns the rest of the query needs. */
    Preparation(Sources sources, Spellings spellings, Function<SqlNode, RelRoot> converter) {
        this.converter = converter;
        this.sources = sources;
        this.spellings = spellings;
    }

    SqlNode query(SqlNode query) {
        List<SqlSelect> selects = Syntax.outermostSelects(query);
        outermost = selects.size() == 1 ? selects.get(0) : null;
        return node(query);
    }

    Form form() {
        return form == Form.PLAIN && streamInside ? Form.STREAM : form;
    }

    /** The aliases that the query declares. */
    Set<String> aliases() {
        return names;
    }

    Landmarks landmarks(Position start) {
        return new Landmarks(
                start,
                Objects.requireNonNullElse(join, start),
                Objects.requireNonNullElse(orderBy, start),
                Map.copyOf(calls));
    }

    SqlNode node(SqlNode node) {
        SqlNode result = done.get(node);
        if (result == null) {
            result = sources.views().isView(node) ? rewriteApart(node) : rewrite(node);
            done.put(node, result);
        }
        return result;
    }

    /** A view's names mean what they meant when it was made, whatever WITH stands around it. */
    private SqlNode rewriteApart(SqlNode view) {
        List<String> outer = List.copyOf(namedQueries);
        namedQueries.clear();
        SqlNode rewritten = rewrite(view);
        namedQueries.addAll(outer);
        return rewritten;
    }

    private SqlNode rewrite(SqlNode node) {
        if (node instanceof SqlNodeList list) {
            for (int i = 0; i < list.size(); i++) {
                SqlNode item = expression(list.get(i));
                if (item != list.get(i)) {
                    list.set(i, item);
                }
            }
            return list;
        } else if (isInnerStream(node)) {
            SqlNode star = SqlIdentifier.star(node.getParserPosition());
            return Syntax.select(List.of(star), Syntax.as(subquery(node, null, SUBQUERY), SUBQUERY), null);
        } else if (node instanceof SqlSelect select) {
            takeForm(select);
            operands(select, SqlSelect.FROM_OPERAND);
            PatternTerms.find(select, spellings::isAggregate);
            return select;
        } else if (node instanceof SqlWith with) {
            return with(with);
        } else if (node instanceof SqlOrderBy ordered) {
            return ordered(ordered);
        } else if (node.getKind() == SqlKind.EXPLICIT_TABLE) {
            SqlNode star = SqlIdentifier.star(node.getParserPosition());
            return node(Syntax.select(List.of(star), ((SqlCall) node).operand(0), null));
        } else if (node.getKind() == SqlKind.AND || node.getKind() == SqlKind.OR) {
            return balanced((SqlCall) node);
        } else if (node instanceof SqlCall aliased && node.getKind() == SqlKind.AS) {
            aliased.setOperand(0, expression(aliased.operand(0)));
            names.add(aliased.operand(1).toString());
            return aliased;
        } else if (node instanceof SqlCall call) {
            operands(call, -1);
            mark(call);
        }
        SqlNode respelt = spellings.respell(node);
        if (respelt != node && respelt instanceof SqlCall call) {
            mark(call);
        }
        return respelt;
    }

    private SqlNode expression(SqlNode node) {
        if (node.isA(SqlKind.QUERY)) {
            calls.putIfAbsent(Landmarks.SUBQUERY, Syntax.position(node));
        }
        return node(node);
    }

    /** A set operation is marked at its second branch, since its first starts where the query does. */
    private void mark(SqlCall call) {
        if (call.isA(SqlKind.SET_QUERY)) {
            calls.putIfAbsent(call.getKind().sql, Syntax.position(call.operand(1)));
        }
        calls.putIfAbsent(call.getOperator().getName().toUpperCase(Locale.ROOT), Syntax.position(call));
    }

    /** Rewrites a call's operands, of which the given one is an item of FROM. */
    private void operands(SqlCall call, int fromOperand) {
        List<SqlNode> operands = call.getOperandList();
        for (int i = 0; i < operands.size(); i++) {
            SqlNode operand = operands.get(i);
            if (operand != null) {
                SqlNode rewritten = i == fromOperand
                        ? from(operand)
                        : call.isA(SqlKind.SET_QUERY) ? node(operand) : expression(operand);
                if (rewritten != operand) {
                    call.setOperand(i, rewritten);
                }
            }
        }
    }

    private void takeForm(SqlSelect select) {
        SqlNodeList keywords = select.operand(0);
        List<SqlNode> others = new ArrayList<>();
        for (SqlNode keyword : keywords) {
            Object word = ((SqlLiteral) keyword).getValue();
            Form given = word == SqlSelectKeyword.STREAM ? Form.STREAM : word instanceof Form named ? named : null;
            if (given == null) {
                others.add(keyword);
            } else if (select != outermost) {
                streamInside = true;
            } else if (form != Form.PLAIN) {
                throw Syntax.invalid(keyword, "a query cannot be both " + form + " and " + given);
            } else {
                form = given;
            }
        }
        select.setOperand(0, new SqlNodeList(others, keywords.getParserPosition()));
    }

    private SqlNode with(SqlWith with) {
        int outer = namedQueries.size();
        for (SqlNode node : with.withList) {
            SqlWithItem item = (SqlWithItem) node;
            if (item.recursive.booleanValue()) {
                namedQueries.add(item.name.getSimple());
            }
            item.query = node(item.query);
            scope.add(item);
            namedQueries.add(item.name.getSimple());
            names.add(item.name.getSimple());
        }
        with.body = node(with.body);
        scope.subList(scope.size() - with.withList.size(), scope.size()).clear();
        namedQueries.subList(outer, namedQueries.size()).clear();
        return with;
    }

    private SqlNode ordered(SqlOrderBy ordered) {
        SqlNode query = node(ordered.query);
        if (!ordered.orderList.isEmpty()) {
            // The outermost is the last to come here.
            orderBy = Syntax.position(ordered.orderList);
        }
        int outer = namedQueries.size();
        if (query instanceof SqlWith with) {
            with.withList.forEach(item -> namedQueries.add(((SqlWithItem) item).name.getSimple()));
        }
        SqlNodeList keys = (SqlNodeList) node(ordered.orderList);
        namedQueries.subList(outer, namedQueries.size()).clear();
        return new SqlOrderBy(
                ordered.getParserPosition(),
                query,
                keys,
                spellings.rowCount(ordered.offset),
                spellings.rowCount(ordered.fetch));
    }

    /** Turns a chain of ANDs or ORs, which is as deep as it is long, into a tree of logarithmic depth. */
    private SqlNode balanced(SqlCall chain) {
        List<SqlNode> terms = new ArrayList<>();
        SqlNode rest = chain;
        while (rest.getKind() == chain.getKind()) {
            terms.add(((SqlCall) rest).operand(1));
            rest = ((SqlCall) rest).operand(0);
        }
        terms.add(rest);
        return balanced(chain, terms, 0, terms.size());
    }

    private SqlNode balanced(SqlCall chain, List<SqlNode> reversed, int from, int to) {
        if (to - from == 1) {
            return node(reversed.get(from));
        }
        int middle = (from + to) / 2;
        SqlNode left = balanced(chain, reversed, middle, to);
        SqlNode right = balanced(chain, reversed, from, middle);
        return chain.getOperator().createCall(left.getParserPosition(), left, right);
    }

    private SqlNode from(SqlNode item) {
        if (item instanceof SqlJoin joined) {
            joined.setLeft(from(joined.getLeft()));
            if (join == null) {
                join = Syntax.position(joined.getRight());
            }
            joined.setRight(from(joined.getRight()));
            SqlNode condition = joined.getCondition();
            if (condition != null) {
                joined.setOperand(5, node(condition));
            }
            return joined;
        }
        if (item.getKind() == SqlKind.TABLESAMPLE) {
            return sample((SqlCall) item);
        }
        if (item instanceof SqlCall aliased && item.getKind() == SqlKind.AS) {
            String alias = aliased.operand(1).toString();
            names.add(alias);
            SqlNode inner = aliased.operand(0);
            Windowed windowed = inner instanceof Windowed given ? given : null;
            if (aliased.operandCount() > 2 && name(inner) == null && (windowed != null || isInnerStream(inner))) {
                // The stream takes the listed names itself, since its window may use them, and it also has ROWTIME.
                List<String> labels = Util.skip(aliased.getOperandList(), 2).stream()
                        .map(SqlNode::toString)
                        .toList();
                return Syntax.as(subquery(windowed == null ? inner : windowed.item(), labels, windowed, alias), alias);
            }
            aliased.setOperand(0, relation(aliased.operand(0), alias));
            return aliased;
        }
        SqlIdentifier name = name(item);
        if (name == null && item instanceof Windowed) {
            String alias =
                    SUBQUERY + (sources.all().isEmpty() ? "" : sources.all().size());
            return Syntax.as(relation(item, alias), alias);
        } else if (name == null) {
            String implied = impliedAlias(item);
            return implied == null ? derived(item) : Syntax.as(derived(item), implied);
        }
        String alias = Util.last(name.names);
        names.add(alias);
        return Syntax.as(relation(item, alias), alias);
    }

    /** Moves a sample inside its item's alias, so that every item of FROM has its alias on top. */
    private SqlNode sample(SqlCall sample) {
        if (!(SqlLiteral.sampleValue(sample.operand(1)) instanceof SqlSampleSpec.SqlTableSampleSpec)) {
            throw Syntax.unsupported(sample, "TABLESAMPLE SUBSTITUTE");
        }
        SqlNode item = from(sample.operand(0));
        SqlCall aliased = (SqlCall)
                (item.getKind() == SqlKind.AS
                        ? item
                        : Syntax.as(item, SUBQUERY + sources.all().size()));
        if (aliased.operand(0).isA(Set.of(SqlKind.LATERAL, SqlKind.UNNEST))) {
            throw Syntax.unsupported(
                    sample, "TABLESAMPLE on LATERAL, UNNEST or a table function, other than through a subquery,");
        }
        aliased.setOperand(
                0, sample.getOperator().createCall(sample.getParserPosition(), aliased.operand(0), sample.operand(1)));
        return aliased;
    }

    private static @Nullable SqlIdentifier name(SqlNode item) {
        if (item instanceof SqlCall call
                && (call instanceof Windowed || call.getOperator().equals(Modifications.WITH_ROW_ID))) {
            return name(call.operand(0));
        }
        return item instanceof SqlIdentifier name ? name : null;
    }

    private SqlNode relation(SqlNode item, String alias) {
        SqlIdentifier name = name(item);
        Windowed windowed = item instanceof Windowed given ? given : null;
        if (name == null) {
            return windowed != null
                    ? subquery(windowed.item(), windowed, alias)
                    : isInnerStream(item) ? subquery(item, null, alias) : derived(item);
        }
        if (name.isSimple() && namedQueries.stream().anyMatch(name.getSimple()::equalsIgnoreCase)) {
            SqlNode star = SqlIdentifier.star(name.getParserPosition());
            return windowed == null ? name : subquery(Syntax.select(List.of(star), name, null), windowed, alias);
        }
        if (windowed != null && windowed.clause() instanceof WindowClause.Predicate window) {
            PredicateWindows.check(window, Util.last(name.names), alias);
        }
        ViewExpansions.Expansion view = sources.expand(name, windowed);
        if (view != null) {
            return windowed != null || view.stream() || isInnerStream(view.query())
                    ? subquery(view.query(), view.columns(), windowed, alias)
                    : node(view.labelled());
        }
        return partitioned(sources.add(name, windowed, windowed == null && item != name), windowed, alias);
    }

    /** Whether this is a query with ISTREAM, DSTREAM or RSTREAM inside the one that is being prepared. */
    private boolean isInnerStream(SqlNode node) {
        return WindowedSubqueries.asksForRows(node)
                && Syntax.outermostSelects(node).get(0) != outermost;
    }

    private SqlIdentifier subquery(SqlNode query, @Nullable Windowed windowed, String alias) {
        return subquery(query, List.of(), windowed, alias);
    }

    /**
     * Prepares and converts a subquery that is read as a stream, and returns the name that stands for it.
     *
     * @param labels for its columns; empty to keep its own
     */
    private SqlIdentifier subquery(SqlNode query, List<String> labels, @Nullable Windowed windowed, String alias) {
        SqlSelect outerSelect = outermost;
        Form outerForm = form;
        boolean outerStream = streamInside;
        form = Form.PLAIN;
        streamInside = false;
        RelRoot root = converter.apply(WindowedSubqueries.within(scope, query(query)));
        Source source = WindowedSubqueries.source(alias, labels, root, form(), query, windowed, outerForm);
        outermost = outerSelect;
        form = outerForm;
        streamInside = outerStream;
        WindowClause clause = windowed == null ? null : windowed.clause();

        return partitioned(sources.add(source, query, clause), windowed, alias);
    }

    /** Gives a source its window, if that is one that names columns, and returns its name. */
    private SqlIdentifier partitioned(SqlIdentifier name, @Nullable Windowed windowed, String alias) {
        if (windowed != null && windowed.clause() instanceof WindowClause.Predicate window) {
            PredicateWindows.attach(window, sources.named(name), name, alias, this::convertedQuery);
        } else if (windowed != null) {
            new PartitionedWindows(sources.named(name), name, alias)
                    .attach(
                            windowed.clause(),
                            this::convertedQuery,
                            (query, label) ->
                                    sources.named(subquery(query, null, label)).subqueryRows());
        }
        return name;
    }

    private RelNode convertedQuery(SqlNode query) {
        return converter.apply(WindowedSubqueries.within(scope, node(query))).rel;
    }

    private SqlNode derived(SqlNode item) {
        return switch (item.getKind()) {
            case PIVOT, UNPIVOT, EXTEND ->
                throw Syntax.unsupported(item, item.getKind().name());
            case SNAPSHOT -> throw Syntax.unsupported(item, "FOR SYSTEM_TIME");
            case COLLECTION_TABLE -> tableFunction((SqlCall) item);
            case LATERAL -> {
                SqlNode inner = derived(((SqlCall) item).operand(0));
                ((SqlCall) item)
                        .setOperand(0, inner.getKind() == SqlKind.LATERAL ? ((SqlCall) inner).operand(0) : inner);
                yield item;
            }
            default -> node(item);
        };
    }

    /** A table function may read the items before it in FROM, whether or not LATERAL is written. */
    private SqlNode tableFunction(SqlCall table) {
        SqlBasicCall call = table.operand(0);
        if (WindowTableCall.is(call)) {
            mark(call);
            return node(WindowTableCall.respell(call));
        }
        operands(call, -1);
        mark(call);
        spellings.tableFunction(call);
        return SqlStdOperatorTable.LATERAL.createCall(table.getParserPosition(), table);
    }

    /** The alias of an item of FROM that has neither an alias nor a name, if it is called after its function. */
    private static @Nullable String impliedAlias(SqlNode item) {
        return switch (item.getKind()) {
            case UNNEST -> "unnest";
            case COLLECTION_TABLE ->
                ((SqlCall) item).<SqlCall>operand(0).getOperator().getName();
            case LATERAL -> impliedAlias(((SqlCall) item).operand(0));
            default -> null;
        };
    }
}
