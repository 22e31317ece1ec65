package io.felucca.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Blob;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

class ValuesTest extends DatabaseTest {
    private static final Instant NOON = Instant.parse("2025-03-07T12:00:00.250Z");

    private int tables;

    private interface Setter {
        void set(PreparedStatement insert) throws SQLException;
    }

    private ResultSet stored(String type, Setter setter) throws SQLException {
        String table = "t" + tables++;
        run("CREATE TABLE " + table + " (v " + type + ")");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO " + table + " VALUES (?)");
        setter.set(insert);
        insert.executeUpdate();
        ResultSet row = query("SELECT v FROM " + table);
        assertThat(row.next()).isTrue();
        return row;
    }

    private ResultSet storedObject(String type, Object value) throws SQLException {
        return stored(type, insert -> insert.setObject(1, value));
    }

    @Test
    void everyTypeComesBackAsItsJdbcClass() throws SQLException {
        Object[][] samples = {
            {"BOOLEAN", true},
            {"TINYINT", -128},
            {"SMALLINT", 300},
            {"INT", Integer.MIN_VALUE},
            {"BIGINT", Long.MAX_VALUE},
            {"REAL", 0.1f},
            {"DOUBLE", Double.NaN},
            {"DECIMAL(5, 2)", new BigDecimal("1.50")},
            {"VARCHAR", "é'"},
            {"VARBINARY", new byte[] {1, -1}},
            {"DATE", Date.valueOf("2025-03-07")},
            {"TIME", Time.valueOf("00:10:00")},
            {"TIMESTAMP", Timestamp.from(NOON)}
        };
        for (Object[] sample : samples) {
            ResultSet row = storedObject((String) sample[0], sample[1]);
            assertThat(row.getObject(1)).isEqualTo(sample[1]);
            assertThat(row.wasNull()).isFalse();
            assertThat(row.getMetaData().getColumnClassName(1))
                    .isEqualTo(sample[1].getClass().getName());
            ResultSet absent = storedObject((String) sample[0], null);
            assertThat(absent.getString("V")).isNull();
            assertThat(absent.getLong(1)).isZero();
            assertThat(absent.wasNull()).isTrue();
        }
    }

    @Test
    void aTimestampIsOneInstantHoweverItIsSpelt() throws SQLException {
        List<Object> spellings = List.of(
                NOON,
                NOON.toEpochMilli(),
                Timestamp.from(NOON),
                "2025-03-07 12:00:00.25",
                LocalDateTime.parse("2025-03-07T12:00:00.250"),
                OffsetDateTime.parse("2025-03-07T06:00:00.250-06:00"));
        for (Object spelling : spellings) {
            ResultSet row = storedObject("TIMESTAMP", spelling);
            assertThat(row.getLong(1)).isEqualTo(NOON.toEpochMilli());
            assertThat(row.getString(1)).isEqualTo("2025-03-07 12:00:00.250");
            assertThat(row.getObject(1, LocalDateTime.class)).isEqualTo("2025-03-07T12:00:00.250");
        }
        assertThat(storedObject("BIGINT", Timestamp.from(NOON)).getTimestamp(1).toInstant())
                .isEqualTo(NOON);
        assertState("22003", () -> storedObject("TIMESTAMP", Long.MAX_VALUE));
    }

    @Test
    void aCalendarGivesTheZoneOfADateButNeverMovesAnInstant() throws SQLException {
        Calendar auckland = Calendar.getInstance(TimeZone.getTimeZone("Pacific/Auckland"));
        ResultSet instant = stored("TIMESTAMP", insert -> insert.setTimestamp(1, Timestamp.from(NOON), auckland));
        assertThat(instant.getTimestamp(1, auckland).toInstant()).isEqualTo(NOON);

        ResultSet date = stored("DATE", insert -> insert.setDate(1, new Date(NOON.toEpochMilli()), auckland));
        assertThat(date.getObject(1, LocalDate.class)).isEqualTo("2025-03-08");
        assertThat(date.getDate(1, auckland))
                .isEqualTo(new Date(Instant.parse("2025-03-07T11:00:00Z").toEpochMilli()));

        Time time = new Time(1500);
        ResultSet clock = stored("TIME", insert -> insert.setTime(1, time, auckland));
        assertThat(clock.getObject(1, LocalTime.class)).isEqualTo("12:00:01.500");
        assertThat(clock.getTime(1, auckland)).isEqualTo(time);
    }

    @Test
    void aGetterConvertsOrSaysWhyNot() throws SQLException {
        ResultSet row = query("SELECT 3000000000 AS big, '12' AS digits, CAST(0.1 AS REAL) AS small, 'x' AS word");
        assertState("24000", () -> row.getInt(1));
        assertThat(row.next()).isTrue();
        assertThat(row.getDouble("big")).isEqualTo(3e9);
        assertThat(row.getInt("digits")).isEqualTo(12);
        assertThat(row.getString("small")).isEqualTo("0.1");
        assertThat(row.getBigDecimal("small")).isEqualTo("0.1");
        assertState("22003", () -> row.getInt("big")).hasMessageStartingWith("column big");
        assertState("22018", () -> row.getDouble("word"));
        assertState("07009", () -> row.getInt(5));
        assertState("07009", () -> row.getInt(0));
        assertState("42", () -> row.getInt("absent")).hasMessageContaining("big, digits");
        assertThat(row.next()).isFalse();
        assertState("24000", () -> row.getString(4));
    }

    @Test
    void arrays() throws SQLException {
        ResultSet row = stored(
                "INT ARRAY", insert -> insert.setArray(1, connection.createArrayOf("int", new Object[] {1, null})));
        assertThat((Integer[]) row.getArray(1).getArray()).containsExactly(1, null);
        assertThat(rows(row.getArray(1).getResultSet())).containsExactly("1|1", "2|null");
        assertThat(storedObject("DOUBLE ARRAY", new int[] {1, 2}).getObject(1, double[].class))
                .containsExactly(1, 2);
        assertThat(connection.createArrayOf("DECIMAL", new Object[] {1, new BigDecimal("0.25")}))
                .hasToString("[1.00, 0.25]");
    }

    @Test
    void bytesAreCopiedOnTheWayInAndOut() throws SQLException {
        byte[] bytes = {1, 2, 3};
        ResultSet row = stored("VARBINARY", insert -> {
            insert.setBytes(1, bytes);
            bytes[0] = 9;
        });
        row.getBytes(1)[1] = 9;
        assertThat(row.getBlob(1).getBytes(1, 9)).containsExactly(1, 2, 3);

        Blob blob = connection.createBlob();
        blob.setBytes(1, bytes);
        assertThat(stored("VARBINARY", insert -> insert.setBlob(1, blob)).getBinaryStream(1))
                .hasBinaryContent(bytes);
        assertThat(stored("VARCHAR", insert -> insert.setCharacterStream(1, new StringReader("abc"), 2))
                        .getString(1))
                .isEqualTo("ab");
        assertState(
                "22",
                () -> stored("VARBINARY", insert -> insert.setBinaryStream(1, new ByteArrayInputStream(bytes), 4)));
        assertState("22018", () -> storedObject("INT", new Object()));
    }

    @Test
    void anImageNeedsNoPluginToCrossAsBytes() throws SQLException {
        BufferedImage image = new BufferedImage(3, 2, BufferedImage.TYPE_INT_ARGB);
        image.setRGB(2, 1, 0x80123456);
        assertThat(storedObject("VARBINARY", image)
                        .getObject(1, BufferedImage.class)
                        .getRGB(2, 1))
                .isEqualTo(0x80123456);
        assertState("22", () -> storedObject("VARBINARY", new byte[] {1}).getObject(1, BufferedImage.class));
    }
}
