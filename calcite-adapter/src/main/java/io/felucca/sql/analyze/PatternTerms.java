package io.felucca.sql.analyze;

import io.felucca.api.SqlState;
import io.felucca.planner.rel.PatternTerm;
import io.felucca.planner.rel.PatternTerm.Kind;
import io.felucca.sql.catalog.Suggestions;
import io.felucca.sql.parse.Recognize;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Finds what the measures and conditions of a {@code MATCH_RECOGNIZE} take from a match, and makes each a call of a
 * {@link TermCall} over plain columns.
 *
 * <pre>
 * B.price > PREV(A.price) + SUM(B.size)     =>     $TERM0(price) > $TERM1(price) + $TERM2(size)
 * </pre>
 */
final class PatternTerms {
    private static final int LARGEST_OFFSET = 10_000;
    private static final Set<SqlKind> NAVIGATION = EnumSet.of(
            SqlKind.FIRST,
            SqlKind.LAST,
            SqlKind.PREV,
            SqlKind.NEXT,
            SqlKind.RUNNING,
            SqlKind.FINAL,
            SqlKind.MATCH_NUMBER);

    private final Recognize.Parts parts;
    private final Predicate<SqlCall> isAggregate;
    private final NavigableSet<Integer> everyVariable = new TreeSet<>();
    private boolean inDefine;
    private int count;

    private PatternTerms(Recognize.Parts parts, Predicate<SqlCall> isAggregate) {
        this.parts = parts;
        this.isAggregate = isAggregate;
        parts.variables().values().forEach(everyVariable::addAll);
    }

    /** Rewrites a query whose expressions have been respelt, if it stands for such a clause. */
    static void find(SqlSelect select, Predicate<SqlCall> isAggregate) {
        Recognize.Parts parts = Recognize.of(select);
        if (parts == null) {
            return;
        }
        PatternTerms terms = new PatternTerms(parts, isAggregate);
        for (SqlNode item : select.getSelectList()) {
            if (item instanceof SqlCall measure) {
                measure.setOperand(0, terms.rewrite(measure.operand(0)));
            }
        }
        terms.inDefine = true;
        SqlCall where = (SqlCall) Objects.requireNonNull(select.getWhere());
        for (int i = parts.firstCondition(); i < where.operandCount(); i++) {
            where.setOperand(i, terms.rewrite(where.operand(i)));
        }
    }

    /** Takes out of an expanded {@code *} the columns that such a clause shows first, and refuses any other repeat. */
    static void showOnce(SqlSelect select) {
        if (Recognize.of(select) == null) {
            return;
        }
        Map<String, SqlNode> shown = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        List<SqlNode> items = new ArrayList<>();
        for (SqlNode item : select.getSelectList()) {
            String label = SqlValidatorUtil.alias(item, 0);
            SqlNode earlier = shown.putIfAbsent(label, item);
            if (earlier == null) {
                items.add(item);
            } else if (!(SqlUtil.stripAs(earlier) instanceof SqlIdentifier
                    && SqlUtil.stripAs(item) instanceof SqlIdentifier)) {
                throw Syntax.invalid(
                        SqlUtil.stripAs(item) instanceof SqlIdentifier ? earlier : item,
                        "the result already has a column " + label + ". Give this measure another name.");
            }
        }
        select.getSelectList().clear();
        select.getSelectList().addAll(items);
    }

    private SqlNode rewrite(SqlNode expression) {
        return Objects.requireNonNull(expression.accept(new SqlShuttle() {
            @Override
            public SqlNode visit(SqlIdentifier column) {
                return navigation(column, 0, true);
            }

            @Override
            public @Nullable SqlNode visit(SqlCall call) {
                refuseForeign(call, inDefine);
                boolean term = call.isA(NAVIGATION)
                        || call.getKind() == SqlKind.CLASSIFIER
                        || isAggregate.test(call)
                        || (inDefine && isContext(call.getOperator()));
                return term ? term(call) : super.visit(call);
            }
        }));
    }

    /** A context is read as each row comes, and so is like one of its columns. */
    static boolean isContext(SqlOperator operator) {
        return operator.getName().equalsIgnoreCase("CONTEXT");
    }

    private static void refuseForeign(SqlCall call, boolean whileMatching) {
        String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
        if (call.isA(SqlKind.QUERY)) {
            throw Syntax.unsupported(call, "a subquery in MEASURES or DEFINE, rather than in the pattern's input,");
        } else if (call.isA(EnumSet.of(
                SqlKind.OVER, SqlKind.FILTER, SqlKind.WITHIN_GROUP, SqlKind.IGNORE_NULLS, SqlKind.RESPECT_NULLS))) {
            throw Syntax.unsupported(call, name + " in MEASURES or DEFINE");
        } else if (call.getKind() == SqlKind.NEXT) {
            throw Syntax.unsupported(call, "NEXT, for which there is a further variable with PREV,");
        } else if (whileMatching && List.of("NOW", "WINDOW_START", "WINDOW_END").contains(name)) {
            throw Syntax.unsupported(call, name + "() in DEFINE, or inside FIRST, LAST, PREV or an aggregate,");
        }
    }

    private SqlNode term(SqlCall call) {
        if (call.getKind() == SqlKind.MATCH_NUMBER) {
            if (inDefine) {
                throw Syntax.unsupported(call, "MATCH_NUMBER() in DEFINE");
            }
            return call(new PatternTerm.Source(Kind.MATCH_NUMBER, new TreeSet<>(), 0, 0, false), call, List.of(), null);
        }
        return call.getKind() == SqlKind.PREV
                ? navigation(call.operand(0), offset(call), true)
                : navigation(call, 0, true);
    }

    /** A column, an expression, a FIRST or LAST or an aggregate; perhaps after RUNNING or FINAL, or inside a PREV. */
    private SqlNode navigation(SqlNode node, int back, boolean running) {
        SqlCall call = node instanceof SqlCall given ? given : null;
        if (call != null && (call.getKind() == SqlKind.RUNNING || call.getKind() == SqlKind.FINAL)) {
            boolean last = call.getKind() == SqlKind.FINAL;
            if (last && inDefine) {
                throw Syntax.invalid(call, "DEFINE sees only the rows so far, so it has no FINAL");
            } else if (!(call.operand(0) instanceof SqlCall inner && (isEnd(inner) || isAggregate.test(inner)))) {
                throw Syntax.invalid(call, "RUNNING and FINAL stand before FIRST, LAST or an aggregate");
            }
            return navigation(call.operand(0), back, !last);
        } else if (call != null && back == 0 && isAggregate.test(call)) {
            return aggregate(call, running);
        }
        boolean end = call != null && isEnd(call);
        Arguments arguments = new Arguments(back == 0);
        SqlNode argument = arguments.plain(call != null && end ? call.operand(0) : node);
        Kind kind = node.getKind() == SqlKind.FIRST ? Kind.FIRST : Kind.LAST;
        int offset = call != null && end ? offset(call) : 0;
        return call(
                new PatternTerm.Source(kind, arguments.variables(), offset, back, running),
                node,
                List.of(argument),
                null);
    }

    private static boolean isEnd(SqlCall call) {
        return call.getKind() == SqlKind.FIRST || call.getKind() == SqlKind.LAST;
    }

    private SqlNode aggregate(SqlCall call, boolean running) {
        Arguments arguments = new Arguments(true);
        if (call.getOperator().getName().equalsIgnoreCase("COUNT")
                && call.operandCount() == 1
                && Syntax.isStar(call.operand(0))) {
            arguments.note(call.operand(0));
            return call(
                    new PatternTerm.Source(Kind.COUNT, arguments.variables(), 0, 0, running), call, List.of(), null);
        } else if (call.getOperandList().stream().anyMatch(SqlNodeList.class::isInstance)) {
            throw Syntax.unsupported(call, "ORDER BY in an aggregate of a match, whose rows are in order already,");
        }
        List<SqlNode> operands =
                call.getOperandList().stream().map(arguments::plain).toList();
        return call(new PatternTerm.Source(Kind.AGGREGATE, arguments.variables(), 0, 0, running), call, operands, call);
    }

    private SqlNode call(
            PatternTerm.Source source, SqlNode written, List<SqlNode> operands, @Nullable SqlCall aggregate) {
        return new TermCall(count++, source, aggregate).createCall(written.getParserPosition(), operands);
    }

    private static int offset(SqlCall call) {
        if (call.operandCount() == 2 && call.operand(1) instanceof SqlNumericLiteral number && number.isInteger()) {
            BigDecimal offset = number.getValueAs(BigDecimal.class);
            if (offset.signum() >= 0 && offset.compareTo(BigDecimal.valueOf(LARGEST_OFFSET)) <= 0) {
                return offset.intValue();
            }
        }
        throw Syntax.invalid(
                call, "the offset of " + call.getKind() + " is a whole number from 0 to " + LARGEST_OFFSET);
    }

    /** The arguments of one term, which are about one row at a time, and so must all name the same variable or none. */
    private final class Arguments extends SqlShuttle {
        private final boolean ofMatch;
        private @Nullable String variable;

        /** A row that PREV reaches may not be of the match, and then has no variable. */
        Arguments(boolean ofMatch) {
            this.ofMatch = ofMatch;
        }

        NavigableSet<Integer> variables() {
            return variable == null ? everyVariable : parts.variables().getOrDefault(variable, everyVariable);
        }

        SqlNode plain(SqlNode argument) {
            return Objects.requireNonNull(argument.accept(this));
        }

        /** Returns whether a name starts with a variable. */
        boolean note(SqlIdentifier column) {
            boolean qualified = column.names.size() == 2 && parts.variables().containsKey(column.names.get(0));
            String own = qualified ? column.names.get(0) : "";
            if (column.names.size() == 2 && !qualified) {
                throw Syntax.position(column)
                        .error(
                                SqlState.NOT_FOUND,
                                "PATTERN has no variable " + column.names.get(0) + "."
                                        + Suggestions.didYouMean(
                                                column.names.get(0),
                                                parts.variables().keySet()));
            } else if (variable != null && !variable.equalsIgnoreCase(own)) {
                throw Syntax.invalid(
                        column, "the columns inside FIRST, LAST, PREV or an aggregate must all be of one variable");
            }
            variable = own;
            return qualified;
        }

        @Override
        public SqlNode visit(SqlIdentifier column) {
            if (column.isStar()) {
                throw Syntax.invalid(column, "only COUNT takes *");
            }
            return note(column) ? column.getComponent(1) : column;
        }

        @Override
        public @Nullable SqlNode visit(SqlCall call) {
            refuseForeign(call, true);
            if (call.isA(NAVIGATION) || isAggregate.test(call) || (!ofMatch && call.getKind() == SqlKind.CLASSIFIER)) {
                throw Syntax.invalid(
                        call,
                        call.getOperator().getName().toUpperCase(Locale.ROOT)
                                + " cannot stand here: the only navigation inside another is FIRST or LAST, directly inside PREV");
            }
            return call.getKind() == SqlKind.CLASSIFIER
                    ? TermCall.VARIABLE.createCall(call.getParserPosition())
                    : super.visit(call);
        }
    }
}
