package io.felucca.sql.analyze;

import io.felucca.api.Field;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;

/** The nodes from which UPDATE, DELETE and MERGE build the query that finds their rows. */
public final class Modifications {
    /** The name of the BIGINT column that {@link #withRowId} adds. */
    public static final String ROW_ID = "$row_id";

    static final SqlOperator WITH_ROW_ID = new SqlSpecialOperator("WITH_ROW_ID", SqlKind.OTHER);

    /** Marks a value as bound for a column. */
    static final class Assignment extends SqlSpecialOperator {
        final Field column;

        private Assignment(Field column) {
            super("ASSIGNED", SqlKind.OTHER);
            this.column = column;
        }
    }

    private Modifications() {}

    /** An item of FROM whose scan has one more column, last, which {@code *} leaves out. */
    public static SqlNode withRowId(SqlIdentifier table) {
        return WITH_ROW_ID.createCall(table.getParserPosition(), table);
    }

    /** A value for a column. A bare {@code ?} or NULL takes the column's type; any other value keeps its own. */
    public static SqlNode assigned(SqlNode value, Field column) {
        return new Assignment(column).createCall(value.getParserPosition(), value);
    }
}
