package io.felucca.sql.parse;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A place in SQL text. Lines and columns count from 1. */
public record Position(int line, int column) {
    /** A failure at this place. */
    public FeluccaException error(SqlState state, String cause) {
        return new FeluccaException(state, this + ": " + cause);
    }

    public SqlParserPos toCalcite() {
        return new SqlParserPos(line, column);
    }

    @Override
    public String toString() {
        return "line " + line + ", column " + column;
    }
}
