package io.felucca.sql.analyze;

import io.felucca.api.SqlState;
import io.felucca.planner.clock.PredicateWindowParts;
import io.felucca.sql.codegen.Expressions;
import io.felucca.sql.parse.Name;
import io.felucca.sql.parse.WindowClause;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/** Validates {@code WINDOW (predicate) KEY (keys) FOR t}. The predicate is treated as the WHERE of a query on the stream. */
final class PredicateWindows {
    private PredicateWindows() {}

    /** Refuses what a predicate cannot use, and lets it call the stream by its name as well as by its alias. */
    static void check(WindowClause.Predicate window, String stream, String alias) {
        for (Name key : window.keys()) {
            String qualifier = key.qualifier();
            if (qualifier != null && !qualifier.equalsIgnoreCase(stream) && !qualifier.equalsIgnoreCase(alias)) {
                throw key.position().error(SqlState.NOT_FOUND, "the key " + key + " is not a column of " + stream);
            }
        }
        window.predicate().accept(new SqlBasicVisitor<@Nullable Void>() {
            @Override
            public @Nullable Void visit(SqlCall call) {
                String name = call.getOperator().getName();
                if (name.equalsIgnoreCase("WINDOW_START") || name.equalsIgnoreCase("WINDOW_END")) {
                    throw Syntax.invalid(
                            call, name + "() gives a bound of a periodic report, and a predicate window has none");
                }
                return super.visit(call);
            }

            @Override
            public @Nullable Void visit(SqlIdentifier name) {
                if (name.names.size() == 2 && name.names.get(0).equalsIgnoreCase(stream)) {
                    name.setNames(List.of(alias, name.names.get(1)), null);
                }
                return null;
            }
        });
    }

    /**
     * Puts the window above a source's rows.
     *
     * @param name by which the validator knows the source
     * @param queries prepares, validates and converts a query
     */
    static void attach(
            WindowClause.Predicate clause,
            Source source,
            SqlIdentifier name,
            String alias,
            Function<SqlNode, RelNode> queries) {
        SqlNode star = SqlIdentifier.star(clause.predicate().getParserPosition());
        RelNode query;
        try {
            query = queries.apply(Syntax.select(List.of(star), Syntax.as(name, alias), clause.predicate()));
        } catch (CalciteContextException e) {
            if (String.valueOf(e.getMessage()).contains("WHERE clause")) {
                throw Syntax.invalid(
                        clause.predicate(),
                        "a window's predicate must be a condition on one row, with no aggregate or OVER");
            }
            throw e;
        }
        // Calcite leaves out a WHERE that is always true.
        Filter where = query.getInput(0) instanceof Filter filter ? filter : null;
        RexNode predicate = where == null ? query.getCluster().getRexBuilder().makeLiteral(true) : where.getCondition();
        if (Analysis.readsStream(predicate)) {
            throw Syntax.invalid(
                    clause.predicate(),
                    "a subquery in a window's predicate can read tables, and not a live stream. Move it to WHERE.");
        }
        PredicateWindowParts window = new PredicateWindowParts(
                predicate,
                where == null ? Set.of() : where.getVariablesSet(),
                source.columns(clause.keys()),
                clause.hold());
        source.setWindow(rows -> window.over(rows, Expressions::isDeterministic));
    }
}
