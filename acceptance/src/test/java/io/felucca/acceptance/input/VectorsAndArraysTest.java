package io.felucca.acceptance.input;

import static io.felucca.acceptance.Sql.assertFails;
import static io.felucca.acceptance.Sql.rows;
import static io.felucca.acceptance.Sql.run;
import static io.felucca.acceptance.Sql.update;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Vectors, and arrays of every kind of media, through JDBC. */
@Timeout(60)
class VectorsAndArraysTest {
    private static final String COLUMNS =
            "(images IMAGE ARRAY, sounds AUDIO ARRAY, clips VIDEO ARRAY, vectors VECTOR(2) ARRAY, texts VARCHAR ARRAY)";

    @Test
    void aVectorIsSentAndReadInManyForms() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:felucca:mem:" + UUID.randomUUID())) {
            run(connection, "CREATE TABLE t (v VECTOR(2))");
            byte[] bytes = {0, 0, (byte) 0x80, 0x3F, 0, 0, 0x20, 0x40};
            for (Object form : List.of(
                    new float[] {1, 2.5f},
                    new double[] {1, 2.5},
                    new Float[] {1f, 2.5f},
                    List.of(1, 2.5),
                    connection.createArrayOf("DOUBLE", new Double[] {1.0, 2.5}),
                    "[1, 2.5]",
                    bytes)) {
                update(connection, "INSERT INTO t VALUES (?)", form);
                assertThat(update(connection, "UPDATE t SET v = ? WHERE SIMILARITY(v, ?) = 1", form, form))
                        .isPositive();
            }
            ResultSet result = connection.createStatement().executeQuery("SELECT DISTINCT v FROM t");
            assertThat(result.next()).isTrue();
            assertThat(result.getObject(1)).isEqualTo(new float[] {1, 2.5f});
            assertThat(result.getObject(1, double[].class)).containsExactly(1, 2.5);
            assertThat(result.getArray(1).getArray()).isEqualTo(new Float[] {1f, 2.5f});
            assertThat(result.getString(1)).isEqualTo("[1.0, 2.5]");
            assertThat(result.getBytes(1)).isEqualTo(bytes);
            assertThat(result.getMetaData().getPrecision(1)).isEqualTo(2);
            assertThat(result.next()).isFalse();

            String insert = "INSERT INTO t VALUES (?)";
            assertFails("22000", "element 2 is NaN", () -> update(connection, insert, new float[] {1, Float.NaN}));
            assertFails("22000", "3 numbers does not fit VECTOR(2)", () -> update(connection, insert, new float[3]));
        }
    }

    @Test
    void similarityIsHalfOfOnePlusTheCosine() throws SQLException {
        try (Scratch database = new Scratch("h2")) {
            assertThat(
                            database.rows(
                                    "SELECT SIMILARITY(v, '[3, 0]'), DISTANCE(ARRAY[3, 0], v), SIMILARITY(v, v) FROM"
                                            + " (SELECT CAST(t AS VECTOR) AS v FROM (VALUES '[1e30, 0]', '[0, 2]', '[-1, 0]', '[0, 0]') x (t))"))
                    .containsExactly(
                            List.of("1.0", "0.0", "1.0"),
                            List.of("0.5", "0.5", "1.0"),
                            List.of("0.0", "1.0", "1.0"),
                            List.of("0.5", "0.5", "1.0"));
            assertFails(
                    "22000", "lengths, 2 and 3", () -> database.rows("SELECT DISTANCE(ARRAY[1, 2], ARRAY[1, 2, 3])"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"h2", "derby"})
    void arraysOfMediaComeBackAsTheyWent(String store, @TempDir Path folder) throws SQLException {
        String url = "jdbc:felucca:file:" + folder.resolve("db") + ";store=" + store;
        byte[] image;
        byte[] clip;
        try (Connection connection = DriverManager.getConnection(url)) {
            run(connection, "CREATE TABLE t " + COLUMNS, "CREATE STREAM s " + COLUMNS);
            run(connection, "CREATE TABLE frames (frame IMAGE, ts TIMESTAMP)");
            update(
                    connection,
                    "INSERT INTO frames VALUES (?, 0)",
                    new BufferedImage(32, 32, BufferedImage.TYPE_INT_RGB));
            image = bytes(connection, "SELECT frame FROM frames");
            clip = bytes(connection, "SELECT CLIP(frame) FROM frames");
            ResultSet streamed = connection.createStatement().executeQuery("SELECT * FROM s");
            for (String target : List.of("t", "s")) {
                update(
                        connection,
                        "INSERT INTO " + target + " VALUES (?, ?, ?, ?, ?)",
                        new byte[][] {image, null},
                        connection.createArrayOf("AUDIO", new Object[] {sound()}),
                        List.of(clip),
                        connection.createArrayOf("VECTOR", new Object[] {new float[] {1, 2}, "[3, 4]"}),
                        new String[] {"a", "b"});
                String into = "INSERT INTO " + target;
                byte[] junk = {1, 2, 3};
                assertFails(
                        "22", "images", () -> update(connection, into + " (images) VALUES (?)", List.of(image, junk)));
                assertFails("22", "sounds", () -> update(connection, into + " (sounds) VALUES (?)", List.of(image)));
                assertFails("22", "clips", () -> update(connection, into + " (clips) VALUES (?)", List.of(clip, junk)));
            }
            assertRow(streamed, image, clip);
            run(connection, "SHUTDOWN");
        }
        try (Connection connection = DriverManager.getConnection(url)) {
            assertRow(connection.createStatement().executeQuery("SELECT * FROM t"), image, clip);
            assertThat(rows(
                            connection,
                            "SELECT WIDTH(images[1]), SIMILARITY(vectors, vectors), v FROM t, UNNEST(vectors) u (v)"))
                    .containsExactly("32 1.0 [1.0, 2.0]", "32 1.0 [3.0, 4.0]");
            for (String target : List.of("t", "s")) {
                assertFails(
                        "22000",
                        "VECTOR(2)",
                        () -> run(connection, "INSERT INTO " + target + " (vectors) VALUES (ARRAY['[1]'])"));
            }
            run(connection, "SHUTDOWN");
        }
    }

    private static void assertRow(ResultSet row, byte[] image, byte[] clip) throws SQLException {
        assertThat(row.next()).isTrue();
        assertThat(row.getArray(1).getArray()).isEqualTo(new byte[][] {image, null});
        assertThat(row.getObject(1, BufferedImage[].class)[0].getWidth()).isEqualTo(32);
        assertThat(row.getArray(2).getArray()).isEqualTo(new byte[][] {sound()});
        assertThat(row.getArray(3).getArray()).isEqualTo(new byte[][] {clip});
        assertThat(row.getArray(4).getArray()).isEqualTo(new float[][] {{1, 2}, {3, 4}});
        assertThat(row.getString(4)).isEqualTo("[[1.0, 2.0], [3.0, 4.0]]");
        assertThat(row.getArray(5).getArray()).isEqualTo(new String[] {"a", "b"});
    }

    private static byte[] bytes(Connection connection, String sql) throws SQLException {
        try (ResultSet result = connection.createStatement().executeQuery(sql)) {
            assertThat(result.next()).isTrue();
            return result.getBytes(1);
        }
    }

    /** A WAV file with a tenth of a second of silence. */
    private static byte[] sound() {
        ByteBuffer wav = ByteBuffer.allocate(1644).order(ByteOrder.LITTLE_ENDIAN);
        wav.put("RIFF".getBytes(US_ASCII)).putInt(1636).put("WAVEfmt ".getBytes(US_ASCII));
        wav.putInt(16).putShort((short) 1).putShort((short) 1).putInt(8000).putInt(16_000);
        wav.putShort((short) 2)
                .putShort((short) 16)
                .put("data".getBytes(US_ASCII))
                .putInt(1600);
        return wav.array();
    }
}
