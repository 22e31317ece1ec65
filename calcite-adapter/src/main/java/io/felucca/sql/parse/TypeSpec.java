package io.felucca.sql.parse;

import io.felucca.api.Type;
import io.felucca.sql.types.Types;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.util.Litmus;

/** One of Felucca's types, as the target of a CAST in a syntax tree. */
public final class TypeSpec extends SqlTypeNameSpec {
    private final Type type;

    public TypeSpec(Type type, SqlParserPos position) {
        super(new SqlIdentifier(type.name(), position), position);
        this.type = type;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator) {
        return Types.toCalcite(type, false);
    }

    @Override
    public void unparse(SqlWriter writer, int leftPrecedence, int rightPrecedence) {
        writer.keyword(type.toString());
    }

    @Override
    public boolean equalsDeep(SqlTypeNameSpec other, Litmus litmus) {
        return litmus.check(other instanceof TypeSpec that && type.equals(that.type), "{} != {}", this, other);
    }
}
