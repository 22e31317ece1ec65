package io.felucca.sql.analyze;

import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJdbcFunctionCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Turns {@code {fn f(x)}} into an ordinary call, so that it is checked and typed as one. */
final class JdbcEscapes {
    /** The escapes, with their number of arguments, that do not mean the function of their name. */
    private static final Set<String> OTHERWISE_SPELT =
            Set.of("CEILING/1", "CONCAT/2", "CONVERT/2", "INSERT/4", "LOG/1");

    private JdbcEscapes() {}

    static SqlCall plain(SqlJdbcFunctionCall escape, SqlCall call) {
        SqlParserPos position = call.getParserPosition();
        String name = escape.getName().replaceAll("^\\{fn |}$", "").toUpperCase(Locale.ROOT);
        SqlNode[] operands = call.getOperandList().toArray(new SqlNode[0]);
        if (!OTHERWISE_SPELT.contains(name + "/" + operands.length)) {
            return new SqlUnresolvedFunction(
                            new SqlIdentifier(name, position),
                            null,
                            null,
                            null,
                            null,
                            SqlFunctionCategory.USER_DEFINED_FUNCTION)
                    .createCall(position, operands);
        }
        // The operator translates the operands of the last call that it made.
        SqlJdbcFunctionCall translator = new SqlJdbcFunctionCall(name);
        translator.createCall(null, position, operands);
        SqlCall translated = translator.getLookupCall();
        return translated.getOperator().createCall(position, translated.getOperandList());
    }
}
