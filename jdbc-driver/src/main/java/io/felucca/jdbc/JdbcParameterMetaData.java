package io.felucca.jdbc;

import io.felucca.api.Field;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/** The types of a prepared statement's parameters. */
final class JdbcParameterMetaData extends SelfWrapper implements ParameterMetaData {
    private final List<Field> fields;

    JdbcParameterMetaData(List<Field> fields) {
        this.fields = fields;
    }

    private Field field(int index) throws SQLException {
        if (index < 1 || index > fields.size()) {
            throw Errors.noSuch("parameter", index, fields.size());
        }
        return fields.get(index - 1);
    }

    @Override
    public int getParameterCount() {
        return fields.size();
    }

    @Override
    public int getParameterType(int index) throws SQLException {
        return JdbcTypes.code(field(index).type());
    }

    @Override
    public String getParameterTypeName(int index) throws SQLException {
        return JdbcTypes.name(field(index).type());
    }

    @Override
    public String getParameterClassName(int index) throws SQLException {
        return JdbcTypes.javaClass(field(index).type()).getName();
    }

    @Override
    public int getPrecision(int index) throws SQLException {
        return JdbcTypes.precision(field(index).type());
    }

    @Override
    public int getScale(int index) throws SQLException {
        return JdbcTypes.scale(field(index).type());
    }

    @Override
    public boolean isSigned(int index) throws SQLException {
        return JdbcTypes.isNumber(field(index).type());
    }

    @Override
    public int isNullable(int index) throws SQLException {
        return field(index).nullable() ? parameterNullable : parameterNoNulls;
    }

    @Override
    public int getParameterMode(int index) throws SQLException {
        field(index);
        return parameterModeIn;
    }
}
