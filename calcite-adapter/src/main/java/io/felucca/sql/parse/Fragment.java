package io.felucca.sql.parse;

import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A query, an expression, or an UPDATE, DELETE or MERGE, whose syntax is valid. It is safe for many threads. */
public interface Fragment {
    /** The text as it was written. */
    String text();

    Position position();

    /** A new syntax tree, since validation changes the one it is given. Parameters are numbered from the given one. */
    SqlNode tree(int firstParameter);

    /** The text of a part of the tree. */
    String text(SqlParserPos part);
}
