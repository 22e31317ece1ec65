package io.felucca.acceptance.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transforms, MOTION and OBJECT_SCORE through JDBC. */
@Timeout(60)
class ImageFunctionsTest {
    /** Where a square is in each frame, a tenth of a second apart. A step of 10 is half a frame's width per second. */
    private static final int[] PLACES = {20, 30, 70, 80, 80, 80};

    private static final String CAMERA =
            "CREATE STREAM cam (id INT, seen TIMESTAMP, ts TIMESTAMP, frame IMAGE, WATERMARK FOR ts)";

    @ParameterizedTest
    @ValueSource(strings = {"accurate", "fast"})
    void motionFollowsItsWindowAndTakesTheStreamsTime(String toolbox) throws SQLException {
        Map<String, String> expected = new LinkedHashMap<>();
        expected.put("ISTREAM(ROUND(MOTION(frame), 1)) FROM cam [ROWS 2]", "0.0 0.5 2.0 0.5 0.0");
        expected.put("ISTREAM(ROUND(MOTION(frame), 1)) FROM cam", "0.0 0.5 2.0");
        expected.put(
                "ROUND(MOTION(GRAY(frame)), 1) FROM cam [RANGE 300 MILLISECONDS SLIDE 300 MILLISECONDS]", "2.0 0.0");
        expected.put("ROUND(MOTION(frame) OVER (ORDER BY ts ROWS 1 PRECEDING), 1) FROM cam", "0.0 0.5 2.0 0.5 0.0 0.0");
        expected.put("ISTREAM(id) FROM cam [RANGE 1 SECOND] GROUP BY id HAVING MOTION(frame) > 1", "1");
        expected.put(
                "ISTREAM(ROUND(MOTION(c.frame), 1)) FROM cam [ROWS 2] c JOIN sites s ON c.id = s.id",
                "0.0 0.5 2.0 0.5 0.0");
        expected.put(
                "ISTREAM(ROUND(MOTION(f), 1)) FROM (SELECT RESIZE(frame, 100) AS f FROM cam) [ROWS 9]", "0.0 0.5 2.0");
        expected.put(
                "ISTREAM(ROUND(MOTION(frame) FILTER (WHERE ts <> TIMESTAMP '1970-01-01 00:00:00.2'), 2)) FROM cam",
                "0.0 0.5 1.25");
        expected.put(
                "ROUND(MOTION(frame, ts), 1) FROM TABLE(TUMBLE(TABLE cam, DESCRIPTOR(ts), INTERVAL '1' SECOND)) GROUP BY window_start, window_end",
                "2.0");
        try (Scratch database = new Scratch("h2")) {
            database.execute("SET toolbox = '" + toolbox + "'");
            database.execute(CAMERA);
            database.execute("CREATE TABLE sites (id INT, opened TIMESTAMP)");
            database.execute("INSERT INTO sites VALUES (1, NOW())");
            Map<String, ResultSet> results = new LinkedHashMap<>();
            for (String query : expected.keySet()) {
                results.put(query, database.open("SELECT " + query));
            }
            for (int i = 0; i < PLACES.length; i++) {
                database.execute("INSERT INTO cam VALUES (1, NOW(), ?, ?)", new Timestamp(100L * i), frame(PLACES[i]));
            }
            database.execute("CLOSE STREAM cam");
            Map<String, String> actual = new LinkedHashMap<>();
            for (var result : results.entrySet()) {
                List<String> values = Scratch.rows(result.getValue()).stream()
                        .map(row -> row.get(0))
                        .filter(value -> value != null)
                        .toList();
                actual.put(result.getKey(), String.join(" ", values));
            }
            assertThat(actual).containsExactlyEntriesOf(expected);
        }
    }

    @Test
    void overATableMotionTakesTheOneTimestampOrSaysWhatItNeeds() throws SQLException {
        try (Scratch database = new Scratch("h2")) {
            database.execute("CREATE TABLE shots (taken TIMESTAMP, photo IMAGE)");
            for (int i = 0; i < 3; i++) {
                database.execute("INSERT INTO shots VALUES (?, ?)", new Timestamp(200L * i), frame(PLACES[i]));
            }
            assertThat(database.rows("SELECT ROUND(MOTION(photo), 1) FROM shots ORDER BY MOTION(photo)"))
                    .containsExactly(List.of("1.0"));
            assertThat(database.open("SELECT MOTION(photo) FROM shots")
                            .getMetaData()
                            .getColumnLabel(1))
                    .isEqualTo("MOTION(photo)");
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> database.rows("SELECT MOTION(photo) FROM (SELECT photo FROM shots)"))
                    .withMessageContaining("MOTION(..., ts)");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"h2", "derby"})
    void aMadeImageIsStoredGroupedAndRetractedLikeAnyOther(String store) throws SQLException {
        try (Scratch database = new Scratch(store)) {
            database.execute("CREATE TABLE t (photo IMAGE)");
            database.execute("CREATE STREAM s (photo IMAGE)");
            String small = "RESIZE(CROP(photo, 0, 0, 100, 100), 20, 10)";
            ResultSet counts = database.open("SELECT ISTREAM(COUNT(DISTINCT " + small + ")) FROM s [ROWS 2]");
            for (int place : new int[] {20, 30, 30}) {
                database.execute("INSERT INTO s VALUES (?)", frame(place));
                database.execute("INSERT INTO t VALUES (?)", frame(place));
            }
            database.execute("CLOSE STREAM s");
            assertThat(Scratch.rows(counts)).endsWith(List.of("1"), List.of("2"), List.of("1"));
            database.execute("CREATE TABLE u (photo IMAGE)");
            database.execute("INSERT INTO u SELECT CAST(CAST(" + small + " AS VARBINARY) AS IMAGE) FROM t");
            assertThat(database.rows(
                            "SELECT COUNT(*) FROM u JOIN (SELECT " + small + " AS made FROM t) ON photo = made"))
                    .containsExactly(List.of("5"));
            database.execute("UPDATE u SET photo = BLUR(OVERLAY_IMAGE(photo, photo, 1, 1), 1.5)");
            ResultSet mosaic = database.open("SELECT MOSAIC(photo) FROM u");
            mosaic.next();
            BufferedImage picture = mosaic.getObject(1, BufferedImage.class);
            assertThat(List.of(picture.getWidth(), picture.getHeight())).containsExactly(40, 20);
        }
    }

    @Test
    void noFunctionMakesAnImageOverTheLimit() throws SQLException {
        try (Scratch database = new Scratch("h2")) {
            database.execute("CREATE TABLE t (photo IMAGE)");
            database.execute("INSERT INTO t VALUES (?), (?)", frame(0), frame(9));
            database.execute("SET max_image_pixels = 40000");
            for (String image : List.of("RESIZE(photo, 201, 200)", "MOSAIC(photo)")) {
                assertThatExceptionOfType(SQLException.class)
                        .isThrownBy(() -> database.rows("SELECT WIDTH(" + image + ") FROM t"))
                        .withMessageContaining("max_image_pixels")
                        .satisfies(e -> assertThat(e.getSQLState()).isEqualTo("54000"));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"accurate", "fast"})
    void theBoxIsFoundInItsSceneAndTheWallFromItsOtherSide(String toolbox) throws SQLException {
        try (Scratch database = samples(toolbox)) {
            assertThat(
                            database.rows(
                                    "SELECT s.name, o.name FROM samples s, samples o"
                                            + " WHERE s.name <> o.name AND s.name <> 'box' AND OBJECT_SCORE(s.picture, o.picture) > 0.5"))
                    .containsExactlyInAnyOrder(
                            List.of("box_in_scene", "box"), List.of("graf1", "graf3"), List.of("graf3", "graf1"));
            assertThat(bestInVideo(database, 3)).isLessThan(0.5);
        }
    }

    @Tag("slow")
    @Timeout(900)
    @ParameterizedTest
    @ValueSource(strings = {"accurate", "fast"})
    void neitherIsFoundInAnyFrameOfTheVideo(String toolbox) throws SQLException {
        try (Scratch database = samples(toolbox)) {
            double best = bestInVideo(database, 795);
            System.out.println("OBJECT_SCORE, " + toolbox + ": at most " + best + " in vtest.avi");
            assertThat(best).isLessThan(0.5);
        }
    }

    private static Scratch samples(String toolbox) throws SQLException {
        String video = Scratch.literal(Scratch.data("video/vtest.avi"));
        Scratch database = new Scratch("h2");
        database.execute("SET toolbox = '" + toolbox + "'");
        database.execute("CREATE STREAM cam WITH (connector = 'video', path = " + video + ")");
        database.execute("CREATE TABLE samples (name VARCHAR, picture IMAGE)");
        for (String name : List.of("box", "box_in_scene", "graf1", "graf3")) {
            database.execute(
                    "INSERT INTO samples VALUES (?, IMAGE_FILE(?))",
                    name,
                    Scratch.data("video/" + name + ".png").toString());
        }
        return database;
    }

    private static double bestInVideo(Scratch database, int frames) throws SQLException {
        List<List<String>> scores = database.rows("SELECT OBJECT_SCORE(frame, picture) FROM cam, samples"
                + " WHERE name IN ('box', 'graf1') LIMIT " + 2 * frames);
        assertThat(scores).hasSize(2 * frames);
        return scores.stream()
                .mapToDouble(row -> Double.parseDouble(row.get(0)))
                .max()
                .orElseThrow();
    }

    private static BufferedImage frame(int place) {
        BufferedImage frame = new BufferedImage(200, 150, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = frame.createGraphics();
        pen.setColor(Color.ORANGE);
        pen.fillRect(place, 60, 24, 24);
        return frame;
    }
}
