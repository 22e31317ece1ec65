package io.felucca.jdbc;

import io.felucca.api.SqlState;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Blob;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Objects;

/** A copy of a value's bytes. Changing it changes nothing in the database. */
final class JdbcBlob implements Blob {
    private byte[] bytes;
    private int length;
    private boolean freed;

    JdbcBlob(byte[] bytes) {
        this.bytes = bytes;
        this.length = bytes.length;
    }

    @Override
    public long length() throws SQLException {
        if (freed) {
            throw Errors.of(SqlState.WRONG_STATE, "the blob was freed");
        }
        return length;
    }

    /** The offset of a position, which is numbered from 1 and may be just past the end. */
    private int offset(long position) throws SQLException {
        if (position > length() + 1 || position < 1) {
            throw Errors.of(SqlState.OUT_OF_RANGE, "a blob of " + length + " bytes has no position " + position);
        }
        return (int) position - 1;
    }

    @Override
    public byte[] getBytes(long position, int count) throws SQLException {
        Errors.requireNotNegative("the length", count);
        int from = offset(position);
        return Arrays.copyOfRange(bytes, from, from + Math.min(count, length - from));
    }

    @Override
    public InputStream getBinaryStream() throws SQLException {
        return getBinaryStream(1, length());
    }

    @Override
    public InputStream getBinaryStream(long position, long count) throws SQLException {
        Errors.requireNotNegative("the length", count);
        int from = offset(position);
        return new ByteArrayInputStream(bytes, from, offset(position + count) - from);
    }

    @Override
    public long position(byte[] pattern, long start) throws SQLException {
        for (int i = offset(start); i + pattern.length <= length; i++) {
            if (Arrays.equals(bytes, i, i + pattern.length, pattern, 0, pattern.length)) {
                return i + 1L;
            }
        }
        return -1;
    }

    @Override
    public long position(Blob pattern, long start) throws SQLException {
        return position(pattern.getBytes(1, (int) pattern.length()), start);
    }

    @Override
    public int setBytes(long position, byte[] source) throws SQLException {
        return setBytes(position, source, 0, source.length);
    }

    @Override
    public int setBytes(long position, byte[] source, int from, int count) throws SQLException {
        write(offset(position), source, from, count);
        return count;
    }

    private void write(int at, byte[] source, int from, int count) {
        Objects.checkFromIndexSize(from, count, source.length);
        if (at + count > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(at + count, bytes.length * 2));
        }
        System.arraycopy(source, from, bytes, at, count);
        length = Math.max(length, at + count);
    }

    @Override
    public OutputStream setBinaryStream(long position) throws SQLException {
        int start = offset(position);
        return new OutputStream() {
            private int at = start;

            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] source, int from, int count) {
                JdbcBlob.this.write(at, source, from, count);
                at += count;
            }
        };
    }

    @Override
    public void truncate(long newLength) throws SQLException {
        length = offset(newLength + 1);
    }

    @Override
    public void free() {
        freed = true;
        bytes = new byte[0];
    }
}
