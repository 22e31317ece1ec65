package io.felucca.storage.store;

import io.felucca.api.Type;
import io.felucca.storage.row.Row;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one column's cells lie in the store, exactly and alike in H2 and Derby. Derby has no NaN, no ARRAY, no DECIMAL
 * of 38 digits and no long index key, so a value is either a BIGINT in SQL's order, or text or bytes in two parts: a
 * <em>head</em> that is short enough to index, and a <em>tail</em> that is NULL if the head holds everything.
 *
 * <p>Equal cells have equal heads, but not the reverse, and Derby also ignores trailing spaces. Whoever searches by
 * the head must test the rows that come back.
 */
abstract sealed class ColumnLayout {
    private static final int HEAD = 128;

    final Type type;
    final String head;
    final String tail;

    private ColumnLayout(int column, Type type) {
        this.type = type;
        this.head = "C" + column;
        this.tail = "X" + column;
    }

    static ColumnLayout of(int column, Type type, Backend backend, CellBytes codec) {
        if (type.isPrimitive() || (type.kind() == Type.Kind.DECIMAL && type.precision() <= 18)) {
            return new AsNumber(column, type);
        }
        return type.kind() == Type.Kind.VARCHAR
                ? new AsText(column, type, backend)
                : new AsBytes(column, type, backend, codec);
    }

    /** The store's columns. */
    List<String> names() {
        return List.of(head, tail);
    }

    /** The store's columns with their types. */
    abstract String declaration();

    /** The most that the head takes of an index key. */
    abstract int keyBytes();

    /** Whether the store orders heads as SQL orders the values. */
    boolean isOrdered() {
        return this instanceof AsNumber;
    }

    abstract void bindHead(PreparedStatement statement, int parameter, Object cell) throws SQLException;

    /** Binds a parameter for each of {@link #names}, and returns the number of the next. */
    abstract int bind(PreparedStatement statement, int parameter, @Nullable Object cell) throws SQLException;

    abstract @Nullable Object read(ResultSet result, int first) throws SQLException;

    /** A primitive value's rank, or a short DECIMAL's digits. */
    static final class AsNumber extends ColumnLayout {
        AsNumber(int column, Type type) {
            super(column, type);
        }

        long number(Object cell) {
            return cell instanceof BigDecimal decimal
                    ? decimal.unscaledValue().longValueExact()
                    : Row.rank((Long) cell, type);
        }

        @Override
        List<String> names() {
            return List.of(head);
        }

        @Override
        String declaration() {
            return head + " BIGINT";
        }

        @Override
        int keyBytes() {
            return Long.BYTES;
        }

        @Override
        void bindHead(PreparedStatement statement, int parameter, Object cell) throws SQLException {
            statement.setLong(parameter, number(cell));
        }

        @Override
        int bind(PreparedStatement statement, int parameter, @Nullable Object cell) throws SQLException {
            if (cell == null) {
                statement.setNull(parameter, Types.BIGINT);
            } else {
                bindHead(statement, parameter, cell);
            }
            return parameter + 1;
        }

        @Override
        @Nullable
        Object read(ResultSet result, int first) throws SQLException {
            long number = result.getLong(first);
            if (number == 0 && result.wasNull()) {
                return null;
            }
            return type.isPrimitive() ? Long.valueOf(Row.rank(number, type)) : BigDecimal.valueOf(number, type.scale());
        }
    }

    private static final class AsText extends ColumnLayout {
        private final Backend backend;

        AsText(int column, Type type, Backend backend) {
            super(column, type);
            this.backend = backend;
        }

        @Override
        String declaration() {
            return head + " VARCHAR(" + HEAD + "), " + tail + " " + backend.longTextType();
        }

        @Override
        int keyBytes() {
            return 3 * HEAD;
        }

        @Override
        void bindHead(PreparedStatement statement, int parameter, Object cell) throws SQLException {
            String text = (String) cell;
            statement.setString(parameter, text.substring(0, Math.min(HEAD, text.length())));
        }

        @Override
        int bind(PreparedStatement statement, int parameter, @Nullable Object cell) throws SQLException {
            if (cell == null) {
                statement.setNull(parameter, Types.VARCHAR);
            } else {
                bindHead(statement, parameter, cell);
            }
            if (cell instanceof String text && text.length() > HEAD) {
                statement.setString(parameter + 1, text.substring(HEAD));
            } else {
                statement.setNull(parameter + 1, backend.longTextCode());
            }
            return parameter + 2;
        }

        @Override
        @Nullable
        Object read(ResultSet result, int first) throws SQLException {
            String start = result.getString(first);
            String rest = start == null || start.length() < HEAD ? null : result.getString(first + 1);
            return rest == null ? start : start + rest;
        }
    }

    private static final class AsBytes extends ColumnLayout {
        private final Backend backend;
        private final CellBytes codec;

        AsBytes(int column, Type type, Backend backend, CellBytes codec) {
            super(column, type);
            this.backend = backend;
            this.codec = codec;
        }

        @Override
        String declaration() {
            return head + " " + backend.shortBytesType(HEAD) + ", " + tail + " BLOB";
        }

        @Override
        int keyBytes() {
            return HEAD;
        }

        @Override
        void bindHead(PreparedStatement statement, int parameter, Object cell) throws SQLException {
            statement.setBytes(parameter, headOf(codec.encode(cell, type)));
        }

        private static byte[] headOf(byte[] bytes) {
            return Arrays.copyOf(bytes, Math.min(HEAD, bytes.length));
        }

        @Override
        int bind(PreparedStatement statement, int parameter, @Nullable Object cell) throws SQLException {
            byte[] bytes = cell == null ? null : codec.encode(cell, type);
            if (bytes == null) {
                statement.setNull(parameter, Types.VARBINARY);
            } else {
                statement.setBytes(parameter, headOf(bytes));
            }
            if (bytes != null && bytes.length > HEAD) {
                statement.setBytes(parameter + 1, Arrays.copyOfRange(bytes, HEAD, bytes.length));
            } else {
                statement.setNull(parameter + 1, Types.BLOB);
            }
            return parameter + 2;
        }

        @Override
        @Nullable
        Object read(ResultSet result, int first) throws SQLException {
            byte[] bytes = result.getBytes(first);
            if (bytes == null) {
                return null;
            }
            byte[] rest = bytes.length < HEAD ? null : result.getBytes(first + 1);
            if (rest != null) {
                bytes = Arrays.copyOf(bytes, HEAD + rest.length);
                System.arraycopy(rest, 0, bytes, HEAD, rest.length);
            }
            return codec.decode(bytes, type);
        }
    }
}
