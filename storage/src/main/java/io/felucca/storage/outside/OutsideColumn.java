package io.felucca.storage.outside;

import io.felucca.api.Bytes;
import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.runtime.scan.Restriction;
import io.felucca.value.Conversions;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.util.Calendar;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A column of an outside table: the type that it has here, and how its values cross JDBC.
 *
 * @param jdbcType its {@link Types} code there, or {@link Types#OTHER} if we read it only as text
 */
record OutsideColumn(Field field, int jdbcType) {
    private static final int MAX_DIGITS = 38;
    private static final int MAX_WIDE_SCALE = 18;

    /** Reads one row of {@link DatabaseMetaData#getColumns}. A type that we do not know becomes text. */
    static OutsideColumn describe(ResultSet row) throws SQLException {
        String name = row.getString("COLUMN_NAME");
        int code = row.getInt("DATA_TYPE");
        String typeName = String.valueOf(row.getString("TYPE_NAME")).toUpperCase(Locale.ROOT);
        int size = row.getInt("COLUMN_SIZE");
        int scale = row.getInt("DECIMAL_DIGITS");
        boolean nullable = row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls;
        Type type = typeName.equals("UUID") || typeName.startsWith("ENUM") ? null : map(code, typeName, size, scale);
        return type == null
                ? new OutsideColumn(new Field(name, Type.VARCHAR, nullable), Types.OTHER)
                : new OutsideColumn(new Field(name, type, nullable), code);
    }

    private static @Nullable Type map(int code, String typeName, int size, int scale) {
        boolean unsigned = typeName.contains("UNSIGNED");
        return switch (code) {
            case Types.BOOLEAN -> Type.BOOLEAN;
            case Types.BIT -> size <= 1 ? Type.BOOLEAN : null;
            case Types.TINYINT -> unsigned ? Type.SMALLINT : Type.TINYINT;
            case Types.SMALLINT -> unsigned ? Type.INTEGER : Type.SMALLINT;
            case Types.INTEGER -> unsigned ? Type.BIGINT : Type.INTEGER;
            case Types.BIGINT -> unsigned ? Type.decimal(20, 0) : Type.BIGINT;
            case Types.REAL -> Type.REAL;
            case Types.FLOAT, Types.DOUBLE -> Type.DOUBLE;
            case Types.DECIMAL, Types.NUMERIC -> typeName.equals("DECFLOAT") ? Type.DOUBLE : decimal(size, scale);
            case Types.SQLXML,
                    Types.CHAR,
                    Types.NCHAR,
                    Types.VARCHAR,
                    Types.NVARCHAR,
                    Types.LONGVARCHAR,
                    Types.LONGNVARCHAR,
                    Types.CLOB,
                    Types.NCLOB -> Type.VARCHAR;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Type.VARBINARY;
            case Types.DATE -> Type.DATE;
            case Types.TIME -> Type.TIME;
            case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> Type.TIMESTAMP;
            default -> null;
        };
    }

    /** A number with no fixed scale has no exact type here. */
    private static Type decimal(int precision, int scale) {
        if (precision <= 0 || scale < 0 || scale > precision || (precision > MAX_DIGITS && scale > MAX_WIDE_SCALE)) {
            return Type.DOUBLE;
        }
        return Type.decimal(Math.min(precision, MAX_DIGITS), scale);
    }

    /**
     * Whether the other database, asked for this, leaves out no row that we would keep. It may ignore case or trailing
     * spaces in text, which only adds rows. Its times may be finer than ours, and its CHAR is padded.
     */
    boolean canPush(Restriction restriction) {
        boolean ordered = field.type().kind() != Type.Kind.VARCHAR;
        return isSearchable() && (ordered || restriction.isEquality());
    }

    /** Whether an equality can be passed on. */
    boolean isSearchable() {
        return field.type().isInteger()
                || field.type().kind() == Type.Kind.DECIMAL
                || jdbcType == Types.VARCHAR
                || jdbcType == Types.NVARCHAR;
    }

    /** The value in the Java class of our type. A time with no zone is UTC. */
    @Nullable
    Object read(ResultSet result, int index, Calendar utc) throws SQLException {
        Type type = field.type();
        Object value = switch (type.kind()) {
            case BOOLEAN -> result.getBoolean(index);
            case TINYINT, SMALLINT, INTEGER, BIGINT -> result.getLong(index);
            case REAL, DOUBLE -> result.getDouble(index);
            case DECIMAL -> result.getBigDecimal(index);
            case VARBINARY -> {
                byte[] bytes = result.getBytes(index);
                yield bytes == null ? null : Bytes.wrap(bytes);
            }
            case DATE -> instant(result.getDate(index, utc));
            case TIME -> instant(result.getTime(index, utc));
            case TIMESTAMP -> instant(result.getTimestamp(index, utc));
            default -> jdbcType == Types.OTHER ? anyText(result, index) : text(result.getString(index));
        };
        if (value != null && !result.wasNull()) {
            return Conversions.assign(value, type);
        }
        if (!field.nullable()) {
            throw new FeluccaException(SqlState.NULL_NOT_ALLOWED, "it holds a NULL, but was described as NOT NULL");
        }
        return null;
    }

    @SuppressWarnings("JavaUtilDate") // java.sql.Date and Time refuse toInstant(), and Derby offers no java.time.
    private static @Nullable Instant instant(java.util.@Nullable Date time) {
        return time == null ? null : Instant.ofEpochMilli(time.getTime());
    }

    /** A value that the driver cannot spell, such as a serialised object, shows as its bytes. */
    private static @Nullable String anyText(ResultSet result, int index) throws SQLException {
        try {
            return result.getString(index);
        } catch (SQLException e) {
            return Bytes.wrap(result.getBytes(index)).toString();
        }
    }

    private @Nullable String text(@Nullable String text) {
        if (text == null || (jdbcType != Types.CHAR && jdbcType != Types.NCHAR)) {
            return text;
        }
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }
}
