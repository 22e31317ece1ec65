package io.felucca.sql.parse;

import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;

/** An item of FROM that has a window. An alias, wherever it was written, is outside this node. */
public final class Windowed extends SqlCall {
    private static final SqlOperator OPERATOR = new SqlSpecialOperator("WINDOWED", SqlKind.OTHER);

    private final SqlNode item;
    private final WindowClause clause;
    private final Position clausePosition;

    Windowed(SqlNode item, WindowClause clause, Position clausePosition) {
        super(item.getParserPosition());
        this.item = item;
        this.clause = clause;
        this.clausePosition = clausePosition;
    }

    /** A name, or a subquery. */
    public SqlNode item() {
        return item;
    }

    public WindowClause clause() {
        return clause;
    }

    public Position clausePosition() {
        return clausePosition;
    }

    @Override
    public SqlOperator getOperator() {
        return OPERATOR;
    }

    @Override
    public List<SqlNode> getOperandList() {
        return List.of(item);
    }

    @Override
    public void unparse(SqlWriter writer, int leftPrecedence, int rightPrecedence) {
        item.unparse(writer, leftPrecedence, rightPrecedence);
    }
}
