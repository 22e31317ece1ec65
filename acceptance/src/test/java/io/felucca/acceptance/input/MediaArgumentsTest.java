package io.felucca.acceptance.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import org.junit.jupiter.api.Test;

/** The ways to hand media and vectors to a function or a column. */
class MediaArgumentsTest {
    private static final BufferedImage NARROW = new BufferedImage(32, 16, BufferedImage.TYPE_INT_RGB);
    private static final BufferedImage WIDE = new BufferedImage(64, 16, BufferedImage.TYPE_INT_RGB);

    @Test
    void theValuesOfBareParametersChooseTheOverload() throws Exception {
        try (Scratch database = new Scratch("h2")) {
            byte[] video = clip(database);
            for (Object value : List.of(WIDE, tone(), video, "hello", new float[] {1, 2})) {
                assertThat(database.rows("SELECT SIMILARITY(?, ?) > 0.99", value, value))
                        .containsExactly(List.of("true"));
            }
            assertThat(database.rows(
                            "SELECT WIDTH(?), WIDTH(?), DURATION(?), DURATION(?) > 0", NARROW, video, tone(), video))
                    .containsExactly(List.of("32", "64", "0.5", "true"));
        }
    }

    @Test
    void valuesThatFitNoOverloadAreRefused() throws Exception {
        try (Scratch database = new Scratch("h2")) {
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> database.rows("SELECT WIDTH(?)", (Object) tone()))
                    .withMessageContaining("not an image");
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> database.rows("SELECT SIMILARITY(?, ?)", tone(), WIDE))
                    .withMessageContaining("parameter 2");
        }
    }

    @Test
    void anArrayOfParametersTakesTheTypeOfItsColumnOrArgument() throws SQLException {
        try (Scratch database = new Scratch("h2")) {
            database.execute("CREATE TABLE albums (photos IMAGE ARRAY, v VECTOR)");
            database.execute("INSERT INTO albums VALUES (ARRAY[?, ?], ARRAY[?, ?])", NARROW, WIDE, 1, 2.5);
            assertThat(database.rows("SELECT WIDTH(photos[2]), v FROM albums"))
                    .containsExactly(List.of("64", "[1.0, 2.5]"));
            assertThat(database.rows(
                            "SELECT CAST(ARRAY[?, ?] AS VECTOR), CARDINALITY(CAST(ARRAY[?] AS IMAGE ARRAY))",
                            1,
                            2,
                            WIDE))
                    .containsExactly(List.of("[1.0, 2.0]", "1"));
            database.execute("UPDATE albums SET photos = ARRAY[?]", NARROW);
            assertThat(database.rows("SELECT SIMILARITY(photos, ARRAY[?]) FROM albums", NARROW))
                    .containsExactly(List.of("1.0"));
        }
    }

    @Test
    void anArrayOfNumbersIsCastToAVector() throws SQLException {
        try (Scratch database = new Scratch("h2")) {
            assertThat(
                            database.rows(
                                    "SELECT CAST(ARRAY[1, 2] AS VECTOR), CAST(a AS VECTOR(2))"
                                            + " FROM (VALUES (ARRAY[0.5, 3]), (CAST(NULL AS DECIMAL(2, 1) ARRAY))) t(a) WHERE a IS NOT NULL"))
                    .containsExactly(List.of("[1.0, 2.0]", "[0.5, 3.0]"));
        }
    }

    @Test
    void lateralMayStandRightBeforeATableFunction() throws SQLException {
        try (Scratch database = new Scratch("h2")) {
            database.execute("CREATE TABLE films (film VIDEO)");
            database.execute("INSERT INTO films VALUES (?)", (Object) clip(database));
            for (String join : List.of(
                    ", LATERAL FRAMES(film) f",
                    " CROSS JOIN LATERAL FRAMES(film) AS f",
                    " LEFT JOIN LATERAL FRAMES(film) f ON TRUE")) {
                assertThat(database.rows("SELECT f.frame_no FROM films" + join))
                        .containsExactly(List.of("0"), List.of("1"));
            }
        }
    }

    /** Two frames, each 64 pixels wide. */
    private static byte[] clip(Scratch database) throws SQLException {
        database.execute("CREATE TABLE stills (still IMAGE)");
        database.execute("INSERT INTO stills VALUES (?), (?)", WIDE, WIDE);
        ResultSet result = database.open("SELECT CLIP(still) FROM stills");
        assertThat(result.next()).isTrue();
        return result.getBytes(1);
    }

    /** Half a second. */
    private static byte[] tone() throws IOException {
        byte[] samples = new byte[4000];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = (byte) (100 * Math.sin(i / 3.0));
        }
        AudioFormat format = new AudioFormat(8000, 8, 1, true, false);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        AudioSystem.write(
                new AudioInputStream(new ByteArrayInputStream(samples), format, samples.length),
                AudioFileFormat.Type.WAVE,
                file);
        return file.toByteArray();
    }
}
