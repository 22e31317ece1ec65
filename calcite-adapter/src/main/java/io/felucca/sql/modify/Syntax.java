package io.felucca.sql.modify;

import io.felucca.api.SqlState;
import io.felucca.sql.parse.Fragment;
import io.felucca.sql.parse.Position;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlDelete;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUpdate;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * An UPDATE, DELETE or MERGE in one shape. Validation changes the nodes that it is given, so each node is used once.
 *
 * @param alias what the statement calls the target
 * @param source what follows a MERGE's USING
 * @param condition the WHERE, or a MERGE's ON
 */
record Syntax(
        SqlIdentifier table,
        SqlIdentifier alias,
        @Nullable SqlNode source,
        @Nullable SqlNode condition,
        List<Clause> clauses) {
    /**
     * One thing that the statement does.
     *
     * @param condition what follows {@code WHEN [NOT] MATCHED AND}
     * @param columns none for an INSERT that lists none
     */
    record Clause(
            Modification.Kind kind,
            @Nullable SqlNode condition,
            List<SqlNode> columns,
            List<SqlNode> values,
            SqlParserPos position) {}

    static Syntax of(Fragment statement) {
        SqlNode tree = statement.tree(0);
        if (tree instanceof SqlUpdate update) {
            return of(
                    update.getTargetTable(),
                    update.getAlias(),
                    null,
                    update.getCondition(),
                    List.of(clause(update, null)));
        }
        if (tree instanceof SqlDelete delete) {
            return of(
                    delete.getTargetTable(),
                    delete.getAlias(),
                    null,
                    delete.getCondition(),
                    List.of(clause(delete, null)));
        }
        SqlNodeList merge = (SqlNodeList) tree;
        List<Clause> clauses = new ArrayList<>();
        for (SqlNode node : merge.subList(4, merge.size())) {
            SqlNodeList parts = (SqlNodeList) node;
            clauses.add(clause(parts.get(1), parts.get(0)));
        }
        return of(merge.get(0), (SqlIdentifier) merge.get(1), merge.get(2), merge.get(3), clauses);
    }

    private static Syntax of(
            SqlNode target,
            @Nullable SqlIdentifier alias,
            @Nullable SqlNode source,
            @Nullable SqlNode condition,
            List<Clause> clauses) {
        if (!(target instanceof SqlIdentifier table)) {
            throw position(target.getParserPosition())
                    .error(SqlState.UNSUPPORTED, "the table to change must be a plain name, with no hints or EXTEND");
        }
        SqlIdentifier name = alias != null ? alias : table.getComponent(table.names.size() - 1);
        return new Syntax(table, name, source, condition, clauses);
    }

    private static Clause clause(SqlNode action, @Nullable SqlNode condition) {
        SqlParserPos position = action.getParserPosition();
        if (action instanceof SqlUpdate update) {
            return new Clause(
                    Modification.Kind.UPDATE,
                    condition,
                    List.copyOf(update.getTargetColumnList()),
                    List.copyOf(update.getSourceExpressionList()),
                    position);
        }
        if (action instanceof SqlInsert insert) {
            SqlNodeList columns = insert.getTargetColumnList();
            return new Clause(
                    Modification.Kind.INSERT,
                    condition,
                    columns == null ? List.of() : List.copyOf(columns),
                    List.copyOf((SqlNodeList) insert.getSource()),
                    position);
        }
        return new Clause(Modification.Kind.DELETE, condition, List.of(), List.of(), position);
    }

    static Position position(SqlParserPos position) {
        return new Position(position.getLineNum(), position.getColumnNum());
    }
}
