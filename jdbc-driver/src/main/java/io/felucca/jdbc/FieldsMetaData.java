package io.felucca.jdbc;

import io.felucca.api.Field;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;

/** The methods that the metadata of results and of parameters have in common. */
abstract class FieldsMetaData extends SelfWrapper {
    private final String noun;
    private final List<Field> fields;

    /** {@code noun} is what a message calls one of the fields. */
    FieldsMetaData(String noun, List<Field> fields) {
        this.noun = noun;
        this.fields = fields;
    }

    final List<Field> fields() {
        return fields;
    }

    final Field field(int index) throws SQLException {
        if (index < 1 || index > fields.size()) {
            throw Errors.noSuch(noun, index, fields.size());
        }
        return fields.get(index - 1);
    }

    public final int getPrecision(int index) throws SQLException {
        return JdbcTypes.precision(field(index).type());
    }

    public final int getScale(int index) throws SQLException {
        return JdbcTypes.scale(field(index).type());
    }

    public final boolean isSigned(int index) throws SQLException {
        return JdbcTypes.isNumber(field(index).type());
    }

    /** ParameterMetaData's constants have the same values. */
    public final int isNullable(int index) throws SQLException {
        return field(index).nullable() ? ResultSetMetaData.columnNullable : ResultSetMetaData.columnNoNulls;
    }
}
