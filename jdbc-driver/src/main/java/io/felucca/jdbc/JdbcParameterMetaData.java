package io.felucca.jdbc;

import io.felucca.api.Field;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/** The types of a prepared statement's parameters. */
final class JdbcParameterMetaData extends FieldsMetaData implements ParameterMetaData {
    JdbcParameterMetaData(List<Field> fields) {
        super("parameter", fields);
    }

    @Override
    public int getParameterCount() {
        return fields().size();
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
    public int getParameterMode(int index) throws SQLException {
        field(index);
        return parameterModeIn;
    }
}
