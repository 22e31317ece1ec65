package io.felucca.sql.analyze;

import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.planner.rel.Form;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamScan;
import io.felucca.planner.rel.SubqueryScan;
import io.felucca.planner.rule.Rexes;
import io.felucca.session.Relation;
import io.felucca.sql.codegen.Expressions;
import io.felucca.sql.parse.Position;
import io.felucca.sql.parse.WindowClause;
import io.felucca.sql.parse.Windowed;
import io.felucca.sql.types.Types;
import io.felucca.value.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Makes streams of the subqueries that have a window, or that say ISTREAM, DSTREAM or RSTREAM. */
final class WindowedSubqueries {
    private WindowedSubqueries() {}

    /** Whether a query that has not been prepared asks for ISTREAM, DSTREAM or RSTREAM. */
    static boolean asksForRows(SqlNode query) {
        List<SqlSelect> selects = Syntax.outermostSelects(query);
        return selects.size() == 1
                && selects.get(0).<SqlNodeList>operand(0).stream()
                        .anyMatch(keyword -> ((SqlLiteral) keyword).getValue() instanceof Form);
    }

    /** A query with the items of WITH that are in scope in front. They are copied, since validation changes them. */
    static SqlNode within(List<SqlWithItem> scope, SqlNode query) {
        SqlNode whole = query instanceof SqlOrderBy ordered ? ordered.query : query;
        for (int i = scope.size() - 1; i >= 0; i--) {
            SqlParserPos position = query.getParserPosition();
            SqlNodeList item =
                    SqlNodeList.of(Objects.requireNonNull(scope.get(i).accept(new Copier())));
            whole = new SqlWith(position, item, whole);
        }
        return query instanceof SqlOrderBy ordered
                ? new SqlOrderBy(ordered.getParserPosition(), whole, ordered.orderList, ordered.offset, ordered.fetch)
                : whole;
    }

    /**
     * The stream that a subquery's rows make.
     *
     * @param outerForm that of the query that reads it
     */
    static Source source(
            String name,
            List<String> labels,
            RelRoot subquery,
            Form form,
            SqlNode written,
            @Nullable Windowed windowed,
            Form outerForm) {
        RelNode rel = subquery.project();
        Position position = Syntax.position(written);
        if (windowed != null && windowed.clause() instanceof WindowClause.History) {
            throw windowed.clausePosition()
                    .error(
                            SqlState.BAD_SQL,
                            "a subquery or view keeps no history. Put [HISTORY] after the stream inside it.");
        } else if (!Analysis.readsStream(rel)) {
            throw windowed == null && form == Form.PLAIN
                    ? position.error(
                            SqlState.BAD_SQL, name + " is no live stream, and only a stream can trigger a window")
                    : windowed == null
                            ? position.error(
                                    SqlState.BAD_SQL, form + " reports on a live stream, and this subquery reads none")
                            : windowed.clausePosition()
                                    .error(
                                            SqlState.BAD_SQL,
                                            name + " reads no live stream, and only a stream has a window");
        }
        if (!labels.isEmpty() && labels.size() != Rexes.width(rel)) {
            throw position.error(
                    SqlState.BAD_SQL,
                    name + " has " + Texts.count(Rexes.width(rel), "column") + ", and names for " + labels.size());
        }
        // RSTREAM reports for each row that reaches its flow, and must not see those that the subquery drops.
        boolean inline = (form == Form.PLAIN || form == Form.STREAM) && outerForm != Form.RSTREAM && isStateless(rel);
        return new Source(
                relation(name, labels.isEmpty() ? subquery.validatedRowType.getFieldNames() : labels, subquery),
                new SubqueryScan.Query(rel, form, position.line(), position.column()),
                inline);
    }

    private static Relation relation(String name, List<String> given, RelRoot subquery) {
        Set<String> labels = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<Field> fields = new ArrayList<>();
        for (Field column : Types.fields(subquery.project().getRowType())) {
            String label = given.get(fields.size());
            fields.add(new Field(
                    SqlValidatorUtil.uniquify(label, labels, SqlValidatorUtil.EXPR_SUGGESTER),
                    column.type(),
                    column.nullable()));
        }
        return new Relation(Relation.PUBLIC, name, Relation.Kind.STREAM, List.copyOf(fields), List.of(), List.of());
    }

    /** Whether a tree only filters and projects a stream's rows, each by itself. It then needs no flow of its own. */
    private static boolean isStateless(RelNode rel) {
        return rel instanceof StreamScan
                || ((rel instanceof Filter || rel instanceof Project)
                        && StreamProperties.expressions(rel).stream().allMatch(WindowedSubqueries::readsRowAlone)
                        && isStateless(rel.getInput(0)));
    }

    private static boolean readsRowAlone(RexNode expression) {
        return Expressions.isDeterministic(expression)
                && !RexOver.containsOver(expression)
                && RexUtil.SubQueryFinder.find(expression) == null;
    }

    /** A stateless tree with its stream's ROWTIME as one more column. */
    static RelNode withRowtime(RelNode rel) {
        if (rel instanceof StreamScan) {
            int width = Rexes.width(rel);
            List<Integer> columns = new ArrayList<>(Rexes.range(0, width));
            columns.add(width - 1);
            return Rexes.select(rel, columns);
        }
        RelNode input = withRowtime(rel.getInput(0));
        if (!(rel instanceof Project project)) {
            return rel.copy(rel.getTraitSet(), List.of(input));
        }
        List<RexNode> projects = new ArrayList<>(project.getProjects());
        projects.add(RexInputRef.of(Rexes.width(input) - 1, input.getRowType()));
        List<String> names = new ArrayList<>(project.getRowType().getFieldNames());
        names.add("ROWTIME");
        return Rexes.project(input, projects, names);
    }

    /** Copies all of a syntax tree but its literals and parameters, which nothing changes. */
    private static final class Copier extends SqlShuttle {
        @Override
        public SqlNode visit(SqlIdentifier name) {
            return name.clone(name.getParserPosition());
        }

        @Override
        public SqlNode visit(SqlNodeList list) {
            SqlNodeList copy = new SqlNodeList(list.getParserPosition());
            list.forEach(item -> copy.add(item.accept(this)));
            return copy;
        }

        @Override
        public SqlNode visit(SqlCall call) {
            CallCopyingArgHandler copy = new CallCopyingArgHandler(call, true);
            call.getOperator().acceptCall(this, call, false, copy);
            return copy.result();
        }
    }
}
