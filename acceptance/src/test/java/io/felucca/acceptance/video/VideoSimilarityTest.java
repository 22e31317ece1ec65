package io.felucca.acceptance.video;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.abort;

import io.felucca.acceptance.Sql;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Re-encoded clips, among others of the same scene. */
class VideoSimilarityTest extends Studio {
    private static final List<String> TOOLBOXES = List.of("accurate", "fast");

    @Test
    void aReEncodedClipRanksItsOriginalFirst() throws SQLException {
        store(IntStream.range(0, 6)
                .mapToObj(id -> Movie.scene(id / 3, id, 40, 160, 120))
                .toList());

        for (String toolbox : TOOLBOXES) {
            assertOriginalsRankFirst(toolbox, "SIMILARITY(c.v, o.v)", 0.8);
            assertThat(rows("SELECT DISTINCT SIMILARITY(v, v), DISTANCE(v, v) FROM originals"))
                    .containsExactly("1.0 0.0");
            assertThat(rows("SELECT 1 FROM copies c, originals o WHERE SIMILARITY(c.v, o.v) <> SIMILARITY(o.v, c.v)"))
                    .isEmpty();
            assertThat(column(
                            "SELECT MAX(SIMILARITY(c.v, o.v)) FROM copies c, originals o WHERE c.id / 3 <> o.id / 3",
                            Double.class))
                    .allMatch(otherScene -> otherScene < 0.2);
        }
        assertOriginalsRankFirst("fast", "SIMILARITY(EMBED(c.v), EMBED(o.v))", 0.9);
    }

    @Test
    @Tag("slow")
    void partsOfOneRecordingAreToldApart() throws SQLException {
        Path file = Path.of(System.getProperty("felucca.root"), "..", "shared", "data", "video", "vtest.avi");
        if (!Files.exists(file)) {
            System.out.println("Skipping a test on real data: " + file.normalize() + " is absent");
            abort();
        }
        createStream("cam", file);
        List<BufferedImage> frames = column("SELECT RESIZE(frame, 192, 144) FROM cam", BufferedImage.class);
        store(IntStream.range(0, 19)
                .mapToObj(id -> frames.subList(40 * id, 40 * id + 40))
                .toList());

        for (String toolbox : TOOLBOXES) {
            assertOriginalsRankFirst(toolbox, "SIMILARITY(c.v, o.v)", 0.8);
        }
    }

    @Test
    void stillAndPlainVideosCompareByWhatTheyShow() throws SQLException {
        BufferedImage black = new BufferedImage(64, 48, BufferedImage.TYPE_3BYTE_BGR);
        BufferedImage picture = Movie.scene(1, 1, 1, 64, 48).get(0);
        String dark = video(Movie.H264.write(folder.resolve("dark.mp4"), List.of(black, black)));
        String still = video(Movie.H264.write(folder.resolve("still.mp4"), List.of(picture)));
        String copy = video(new Movie("mjpeg", 10, 0).write(folder.resolve("copy.avi"), List.of(picture)));

        for (String toolbox : TOOLBOXES) {
            run("SET toolbox = '" + toolbox + "'");
            assertThat(similarity(dark, dark)).isEqualTo(1);
            assertThat(similarity(still, copy)).isCloseTo(1, within(0.05));
            assertThat(similarity(dark, still)).isLessThan(0.1);
        }
    }

    private double similarity(String a, String b) throws SQLException {
        return column("SELECT SIMILARITY(" + a + ", " + b + ")", Double.class).get(0);
    }

    /** Each original has four copies: at half the size, at half the rate, played faster, and trimmed by a tenth. */
    private void store(List<List<BufferedImage>> originals) throws SQLException {
        run("CREATE TABLE originals (id INT, v VIDEO)", "CREATE TABLE copies (id INT, way VARCHAR, v VIDEO)");
        for (int id = 0; id < originals.size(); id++) {
            List<BufferedImage> frames = originals.get(id);
            Path file = Movie.H264.write(folder.resolve("original.mp4"), frames);
            run("INSERT INTO originals VALUES (" + id + ", " + video(file) + ")");
            List<BufferedImage> small =
                    frames.stream().map(VideoSimilarityTest::halve).toList();
            List<BufferedImage> alternate = IntStream.range(0, frames.size() / 2)
                    .mapToObj(i -> frames.get(2 * i))
                    .toList();
            copy(id, "small.avi", new Movie("mpeg4", 10, 0), small);
            copy(id, "alternate.avi", new Movie("mjpeg", 5, 0), alternate);
            copy(id, "faster.ts", new Movie("mpeg2video", 25, 0), frames);
            copy(id, "trimmed.webm", new Movie("libvpx", 10, 0), small.subList(3, frames.size() - 1));
        }
    }

    private void copy(int id, String name, Movie movie, List<BufferedImage> frames) throws SQLException {
        Path file = movie.write(folder.resolve(name), frames);
        Sql.update(connection, "INSERT INTO copies VALUES (?, ?, VIDEO_FILE(?))", id, name, file.toString());
    }

    private void assertOriginalsRankFirst(String toolbox, String score, double least) throws SQLException {
        run("SET toolbox = '" + toolbox + "'");
        DoubleSummaryStatistics own = new DoubleSummaryStatistics();
        DoubleSummaryStatistics others = new DoubleSummaryStatistics();
        ResultSet scores =
                open("SELECT way, MAX(s) FILTER (WHERE own), MAX(s) FILTER (WHERE NOT own) FROM (SELECT c.id,"
                        + " way, c.id = o.id AS own, " + score + " AS s FROM copies c, originals o) GROUP BY id, way");
        while (scores.next()) {
            assertThat(scores.getDouble(2))
                    .as(toolbox + " " + scores.getString(1))
                    .isGreaterThan(scores.getDouble(3));
            own.accept(scores.getDouble(2));
            others.accept(scores.getDouble(3));
        }
        System.out.printf(
                "%s, %s: %d copies score %.2f to %.2f, and their next best %.2f to %.2f%n",
                toolbox, score, own.getCount(), own.getMin(), own.getMax(), others.getMin(), others.getMax());
        assertThat(own.getCount()).isPositive();
        assertThat(own.getMin()).isGreaterThan(least);
    }

    private static BufferedImage halve(BufferedImage image) {
        BufferedImage half = new BufferedImage(image.getWidth() / 2, image.getHeight() / 2, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = half.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
        pen.drawImage(image, 0, 0, half.getWidth(), half.getHeight(), null);
        return half;
    }
}
