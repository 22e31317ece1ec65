package io.felucca.sql.modify;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.session.Relation;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/**
 * What the expressions of a clause may use, which is less than the select list that they go into allows: no aggregate,
 * and under WHEN NOT MATCHED only the source's columns, so that a bare name there is not ambiguous.
 */
final class ClauseScope {
    private static final Set<String> AGGREGATES = SqlStdOperatorTable.instance().getOperatorList().stream()
            .filter(SqlOperator::isAggregator)
            .map(SqlOperator::getName)
            .collect(Collectors.toUnmodifiableSet());

    private final String targetAlias;
    private final @Nullable String sourceAlias;
    private final Relation target;

    ClauseScope(Syntax syntax, Relation target) {
        this.targetAlias = syntax.alias().getSimple();
        this.target = target;
        SqlNode source = syntax.source();
        SqlNode name = source instanceof SqlCall call && call.getKind() == SqlKind.AS ? call.operand(1) : source;
        this.sourceAlias = name instanceof SqlIdentifier id ? id.names.get(id.names.size() - 1) : null;
    }

    /** Checks an expression outside its subqueries, and returns it as the select list must have it. */
    SqlNode check(SqlNode expression, Syntax.Clause clause) {
        return Objects.requireNonNull(expression.accept(new SqlShuttle() {
            @Override
            public @Nullable SqlNode visit(SqlCall call) {
                if (call.isA(SqlKind.QUERY) || call.getKind() == SqlKind.OVER) {
                    return call;
                }
                String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
                if (AGGREGATES.contains(name)) {
                    throw error(call, "the aggregate " + name + " cannot stand here. Put it in a subquery.");
                }
                return super.visit(call);
            }

            @Override
            public SqlNode visit(SqlIdentifier name) {
                return clause.kind() == Modification.Kind.INSERT ? inSource(name) : name;
            }
        }));
    }

    private SqlNode inSource(SqlIdentifier name) {
        if (name.names.size() == 2 && name.names.get(0).equalsIgnoreCase(targetAlias)) {
            throw error(name, "WHEN NOT MATCHED has no row of " + targetAlias + " to read " + name + " from");
        }
        boolean alsoInTarget = name.isSimple()
                && target.fields().stream().anyMatch(field -> field.name().equalsIgnoreCase(name.getSimple()));
        return alsoInTarget && sourceAlias != null
                ? new SqlIdentifier(List.of(sourceAlias, name.getSimple()), name.getParserPosition())
                : name;
    }

    private static FeluccaException error(SqlNode node, String cause) {
        return Syntax.position(node.getParserPosition()).error(SqlState.BAD_SQL, cause);
    }
}
