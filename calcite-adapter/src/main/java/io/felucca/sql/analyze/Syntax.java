package io.felucca.sql.analyze;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.sql.parse.Position;
import io.felucca.sql.parse.TypeSpec;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds and inspects the nodes of syntax trees. */
final class Syntax {
    private Syntax() {}

    static SqlSelect select(List<SqlNode> items, @Nullable SqlNode from, @Nullable SqlNode where) {
        SqlParserPos position = items.get(0).getParserPosition();
        SqlNodeList list = new SqlNodeList(items, position);
        return new SqlSelect(position, null, list, from, where, null, null, null, null, null, null, null, null);
    }

    static SqlNode as(SqlNode node, String alias) {
        SqlParserPos position = node.getParserPosition();
        return SqlStdOperatorTable.AS.createCall(position, node, new SqlIdentifier(alias, position));
    }

    static SqlNode cast(SqlNode value, Type type) {
        SqlParserPos position = value.getParserPosition();
        return SqlStdOperatorTable.CAST.createCall(
                position, value, new SqlDataTypeSpec(new TypeSpec(type, position), position));
    }

    static boolean isStar(SqlNode node) {
        return node instanceof SqlIdentifier name && name.isStar();
    }

    /** The SELECTs whose rows are the query's rows: one, or one for each branch of a set operation. */
    static List<SqlSelect> outermostSelects(SqlNode query) {
        if (query instanceof SqlSelect select) {
            return List.of(select);
        } else if (query instanceof SqlOrderBy ordered) {
            return outermostSelects(ordered.query);
        } else if (query instanceof SqlWith with) {
            return outermostSelects(with.body);
        } else if (query instanceof SqlCall call && call.isA(SqlKind.SET_QUERY)) {
            return call.getOperandList().stream()
                    .flatMap(branch -> outermostSelects(branch).stream())
                    .toList();
        }
        return List.of();
    }

    static Position position(SqlNode node) {
        SqlParserPos position = node.getParserPosition();
        return new Position(Math.max(1, position.getLineNum()), Math.max(1, position.getColumnNum()));
    }

    static FeluccaException invalid(SqlNode node, String cause) {
        return position(node).error(SqlState.BAD_SQL, cause);
    }

    static FeluccaException unsupported(SqlNode node, String feature) {
        return position(node).error(SqlState.UNSUPPORTED, feature + " is not supported");
    }
}
