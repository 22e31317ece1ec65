package io.felucca.jdbc;

import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** The setters of a prepared statement. A value converts to its parameter's type, whatever SQL type is named with it. */
abstract sealed class PreparedSetters extends JdbcStatement implements PreparedStatement permits JdbcPreparedStatement {
    final Arguments arguments;

    PreparedSetters(JdbcConnection connection, Arguments arguments) {
        super(connection);
        this.arguments = arguments;
    }

    private void setPrefix(int index, @Nullable Object source, long length) throws SQLException {
        arguments.convert(index, source == null ? null : new ParameterValues.Prefix(source, length), null);
    }

    private static @Nullable Reader ascii(@Nullable InputStream in) {
        return in == null ? null : new InputStreamReader(in, StandardCharsets.US_ASCII);
    }

    @Override
    public void setInt(int index, int value) throws SQLException {
        arguments.setLong(index, value);
    }

    @Override
    public void setLong(int index, long value) throws SQLException {
        arguments.setLong(index, value);
    }

    @Override
    public void setShort(int index, short value) throws SQLException {
        arguments.setLong(index, value);
    }

    @Override
    public void setByte(int index, byte value) throws SQLException {
        arguments.setLong(index, value);
    }

    @Override
    public void setDouble(int index, double value) throws SQLException {
        arguments.setDouble(index, value);
    }

    @Override
    public void setBoolean(int index, boolean value) throws SQLException {
        arguments.setBoolean(index, value);
    }

    @Override
    public void setString(int index, @Nullable String value) throws SQLException {
        arguments.setString(index, value);
    }

    @Override
    public void setNString(int index, @Nullable String value) throws SQLException {
        arguments.setString(index, value);
    }

    @Override
    public void setFloat(int index, float value) throws SQLException {
        arguments.setFloat(index, value);
    }

    @Override
    public void setNull(int index, int sqlType) throws SQLException {
        arguments.convert(index, null, null);
    }

    @Override
    public void setNull(int index, int sqlType, String typeName) throws SQLException {
        arguments.convert(index, null, null);
    }

    @Override
    public void setObject(int index, @Nullable Object value) throws SQLException {
        arguments.setObject(index, value);
    }

    @Override
    public void setObject(int index, @Nullable Object value, int sqlType) throws SQLException {
        arguments.setObject(index, value);
    }

    @Override
    public void setObject(int index, @Nullable Object value, int sqlType, int scale) throws SQLException {
        arguments.setObject(index, value);
    }

    @Override
    public void setObject(int index, @Nullable Object value, SQLType sqlType) throws SQLException {
        arguments.setObject(index, value);
    }

    @Override
    public void setObject(int index, @Nullable Object value, SQLType sqlType, int scale) throws SQLException {
        arguments.setObject(index, value);
    }

    @Override
    public void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
        arguments.convert(index, value, null);
    }

    @Override
    public void setDate(int index, @Nullable Date value) throws SQLException {
        arguments.convert(index, value, null);
    }

    @Override
    public void setTime(int index, @Nullable Time value) throws SQLException {
        arguments.convert(index, value, null);
    }

    @Override
    public void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
        arguments.setObject(index, value);
    }

    @Override
    public void setArray(int index, @Nullable Array value) throws SQLException {
        arguments.convert(index, value, null);
    }

    @Override
    public void setBlob(int index, @Nullable Blob value) throws SQLException {
        arguments.convert(index, value, null);
    }

    @Override
    public void setClob(int index, @Nullable Clob value) throws SQLException {
        arguments.convert(index, value, null);
    }

    @Override
    public void setNClob(int index, @Nullable NClob value) throws SQLException {
        arguments.convert(index, value, null);
    }

    @Override
    public void setBytes(int index, byte @Nullable [] value) throws SQLException {
        arguments.convert(index, value, null);
    }

    @Override
    public void setDate(int index, @Nullable Date value, @Nullable Calendar calendar) throws SQLException {
        arguments.convert(index, value, calendar);
    }

    @Override
    public void setTime(int index, @Nullable Time value, @Nullable Calendar calendar) throws SQLException {
        arguments.convert(index, value, calendar);
    }

    @Override
    public void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar calendar) throws SQLException {
        arguments.convert(index, value, calendar);
    }

    @Override
    public void setBinaryStream(int index, @Nullable InputStream value) throws SQLException {
        arguments.convert(index, value, null);
    }

    @Override
    public void setBinaryStream(int index, @Nullable InputStream value, int length) throws SQLException {
        setPrefix(index, value, length);
    }

    @Override
    public void setBinaryStream(int index, @Nullable InputStream value, long length) throws SQLException {
        setPrefix(index, value, length);
    }

    @Override
    public void setBlob(int index, @Nullable InputStream value) throws SQLException {
        arguments.convert(index, value, null);
    }

    @Override
    public void setBlob(int index, @Nullable InputStream value, long length) throws SQLException {
        setPrefix(index, value, length);
    }

    @Override
    public void setCharacterStream(int index, @Nullable Reader value) throws SQLException {
        arguments.convert(index, value, null);
    }

    @Override
    public void setCharacterStream(int index, @Nullable Reader value, int length) throws SQLException {
        setPrefix(index, value, length);
    }

    @Override
    public void setCharacterStream(int index, @Nullable Reader value, long length) throws SQLException {
        setPrefix(index, value, length);
    }

    @Override
    public void setNCharacterStream(int index, @Nullable Reader value) throws SQLException {
        arguments.convert(index, value, null);
    }

    @Override
    public void setNCharacterStream(int index, @Nullable Reader value, long length) throws SQLException {
        setPrefix(index, value, length);
    }

    @Override
    public void setClob(int index, @Nullable Reader value) throws SQLException {
        arguments.convert(index, value, null);
    }

    @Override
    public void setClob(int index, @Nullable Reader value, long length) throws SQLException {
        setPrefix(index, value, length);
    }

    @Override
    public void setNClob(int index, @Nullable Reader value) throws SQLException {
        arguments.convert(index, value, null);
    }

    @Override
    public void setNClob(int index, @Nullable Reader value, long length) throws SQLException {
        setPrefix(index, value, length);
    }

    @Override
    public void setAsciiStream(int index, @Nullable InputStream value) throws SQLException {
        arguments.convert(index, ascii(value), null);
    }

    @Override
    public void setAsciiStream(int index, @Nullable InputStream value, int length) throws SQLException {
        setPrefix(index, ascii(value), length);
    }

    @Override
    public void setAsciiStream(int index, @Nullable InputStream value, long length) throws SQLException {
        setPrefix(index, ascii(value), length);
    }

    @Override
    public void setRef(int index, Ref value) throws SQLException {
        throw Errors.unsupported("the type REF");
    }

    @Override
    public void setURL(int index, URL value) throws SQLException {
        throw Errors.unsupported("the type DATALINK");
    }

    @Override
    public void setRowId(int index, RowId value) throws SQLException {
        throw Errors.unsupported("the type ROWID");
    }

    @Override
    public void setSQLXML(int index, SQLXML value) throws SQLException {
        throw Errors.unsupported("the type XML");
    }

    @Deprecated
    @Override
    public void setUnicodeStream(int index, InputStream value, int length) throws SQLException {
        throw Errors.unsupported("setUnicodeStream");
    }
}
