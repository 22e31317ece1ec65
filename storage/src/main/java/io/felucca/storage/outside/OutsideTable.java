package io.felucca.storage.outside;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.session.Relation;
import java.sql.Types;
import java.util.List;

/**
 * An outside table or view as its database last described it.
 *
 * @param sqlName its quoted and qualified name there
 * @param quote what that database puts around an identifier
 */
record OutsideTable(Relation relation, String sqlName, String quote, boolean derby, List<OutsideColumn> columns) {
    static String quoted(String identifier, String quote) {
        return quote.isEmpty() ? identifier : quote + identifier.replace(quote, quote + quote) + quote;
    }

    /** The column that a query was planned with, which the table may have lost since. */
    OutsideColumn column(Field planned) {
        for (OutsideColumn column : columns) {
            if (column.field().name().equals(planned.name())
                    && column.field().type().equals(planned.type())) {
                return new OutsideColumn(planned, column.jdbcType());
            }
        }
        throw new FeluccaException(
                SqlState.NOT_FOUND,
                "table " + relation.displayName() + " no longer has the column " + planned.name() + " " + planned.type()
                        + ". Prepare the statement again.");
    }

    String sqlName(OutsideColumn column) {
        return quoted(column.field().name(), quote);
    }

    /** The column as an item of a select list. Derby refuses to return XML unless it is asked for as text. */
    String selectItem(OutsideColumn column) {
        return column.jdbcType() == Types.SQLXML && derby
                ? "XMLSERIALIZE(" + sqlName(column) + " AS CLOB)"
                : sqlName(column);
    }
}
