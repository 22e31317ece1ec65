package io.felucca.jdbc;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import javax.sql.rowset.serial.SerialClob;
import org.jspecify.annotations.Nullable;

/** The getters that always convert. */
abstract class ConvertingResultSet extends LabelledResultSet {
    /** The value in the current row, or null for NULL. */
    abstract <T> @Nullable T read(int index, Class<T> javaClass, @Nullable Calendar calendar) throws SQLException;

    @Override
    public <T> @Nullable T getObject(int index, Class<T> javaClass) throws SQLException {
        return read(index, javaClass, null);
    }

    @Override
    public @Nullable Object getObject(int index, Map<String, Class<?>> typeMap) throws SQLException {
        return getObject(index);
    }

    @Override
    public byte getByte(int index) throws SQLException {
        Byte value = read(index, Byte.class, null);
        return value == null ? 0 : value;
    }

    @Override
    public short getShort(int index) throws SQLException {
        Short value = read(index, Short.class, null);
        return value == null ? 0 : value;
    }

    @Override
    public float getFloat(int index) throws SQLException {
        Float value = read(index, Float.class, null);
        return value == null ? 0 : value;
    }

    @Override
    public @Nullable Object getObject(int index) throws SQLException {
        return read(index, Object.class, null);
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int index) throws SQLException {
        return read(index, BigDecimal.class, null);
    }

    @Override
    public byte @Nullable [] getBytes(int index) throws SQLException {
        return read(index, byte[].class, null);
    }

    @Override
    public @Nullable Date getDate(int index) throws SQLException {
        return read(index, Date.class, null);
    }

    @Override
    public @Nullable Time getTime(int index) throws SQLException {
        return read(index, Time.class, null);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int index) throws SQLException {
        return read(index, Timestamp.class, null);
    }

    @Override
    public @Nullable InputStream getBinaryStream(int index) throws SQLException {
        return read(index, InputStream.class, null);
    }

    @Override
    public @Nullable Reader getCharacterStream(int index) throws SQLException {
        return read(index, Reader.class, null);
    }

    @Override
    public @Nullable Reader getNCharacterStream(int index) throws SQLException {
        return read(index, Reader.class, null);
    }

    @Override
    public @Nullable String getNString(int index) throws SQLException {
        return read(index, String.class, null);
    }

    @Override
    public @Nullable Blob getBlob(int index) throws SQLException {
        return read(index, Blob.class, null);
    }

    @Override
    public @Nullable Array getArray(int index) throws SQLException {
        return read(index, Array.class, null);
    }

    @Override
    public @Nullable Date getDate(int index, Calendar calendar) throws SQLException {
        return read(index, Date.class, calendar);
    }

    @Override
    public @Nullable Time getTime(int index, Calendar calendar) throws SQLException {
        return read(index, Time.class, calendar);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int index, Calendar calendar) throws SQLException {
        return read(index, Timestamp.class, calendar);
    }

    @Deprecated
    @Override
    public @Nullable BigDecimal getBigDecimal(int index, int scale) throws SQLException {
        BigDecimal value = getBigDecimal(index);
        return value == null ? null : value.setScale(scale, RoundingMode.HALF_UP);
    }

    @Override
    public @Nullable InputStream getAsciiStream(int index) throws SQLException {
        String text = getString(index);
        return text == null ? null : new ByteArrayInputStream(text.getBytes(StandardCharsets.US_ASCII));
    }

    @Override
    public @Nullable Clob getClob(int index) throws SQLException {
        String text = getString(index);
        return text == null ? null : new SerialClob(text.toCharArray());
    }

    @Override
    public Ref getRef(int index) throws SQLException {
        throw Errors.unsupported("the type REF");
    }

    @Override
    public URL getURL(int index) throws SQLException {
        throw Errors.unsupported("the type DATALINK");
    }

    @Override
    public RowId getRowId(int index) throws SQLException {
        throw Errors.unsupported("the type ROWID");
    }

    @Override
    public NClob getNClob(int index) throws SQLException {
        throw Errors.unsupported("the type NCLOB");
    }

    @Override
    public SQLXML getSQLXML(int index) throws SQLException {
        throw Errors.unsupported("the type XML");
    }

    @Deprecated
    @Override
    public InputStream getUnicodeStream(int index) throws SQLException {
        throw Errors.unsupported("getUnicodeStream");
    }
}
