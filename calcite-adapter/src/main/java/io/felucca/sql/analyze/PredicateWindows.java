package io.felucca.sql.analyze;

import io.felucca.api.SqlState;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.session.Relation;
import io.felucca.sql.parse.Dialect;
import io.felucca.sql.parse.Name;
import io.felucca.sql.parse.WindowClause;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/** Validates {@code WINDOW (predicate) KEY (keys)}. The predicate is treated as the WHERE of a query on the stream. */
final class PredicateWindows {
    private static final List<String> CLOCK_CALLS = List.of(
            "NOW", "{fn NOW}", "CURRENT_TIMESTAMP", "LOCALTIMESTAMP", "CURRENT_DATE", "WINDOW_START", "WINDOW_END");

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
                if (call.isA(SqlKind.QUERY)) {
                    throw Syntax.unsupported(call, "a subquery in a window's predicate");
                } else if (CLOCK_CALLS.stream().anyMatch(call.getOperator().getName()::equalsIgnoreCase)) {
                    throw Syntax.unsupported(call, "reading the clock in a window's predicate");
                }
                return super.visit(call);
            }

            @Override
            public @Nullable Void visit(SqlIdentifier name) {
                if (Dialect.readsClock(name)) {
                    throw Syntax.unsupported(name, "reading the clock in a window's predicate");
                } else if (name.names.size() == 2 && name.names.get(0).equalsIgnoreCase(stream)) {
                    name.setNames(List.of(alias, name.names.get(1)), null);
                }
                return null;
            }
        });
    }

    /** The query whose WHERE is a prepared predicate. */
    static SqlSelect query(Sources.Pending window, SqlNode predicate) {
        SqlNode star = SqlIdentifier.star(predicate.getParserPosition());
        return Syntax.select(List.of(star), Syntax.as(window.name(), window.alias()), predicate);
    }

    /** The window, given that query's relational tree. */
    static WindowSpec spec(Sources.Pending window, RelNode query) {
        RelNode rel = query;
        while (!(rel instanceof Filter) && !rel.getInputs().isEmpty()) {
            rel = rel.getInput(0);
        }
        RexNode predicate = rel instanceof Filter filter
                ? filter.getCondition()
                : rel.getCluster().getRexBuilder().makeLiteral(true);
        Relation stream = window.source().relation();
        Relation withRowtime = new Relation(
                stream.schema(), stream.name(), stream.kind(), window.source().fields(), List.of(), List.of());
        return new WindowSpec.Predicate(
                predicate, Analyzer.columns(withRowtime, window.clause().keys()));
    }
}
