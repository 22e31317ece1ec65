package io.felucca.acceptance.video;

import static io.felucca.acceptance.Sql.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.acceptance.Sql;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Video files, as values and as streams. */
class VideoFilesTest extends Studio {
    private static final List<BufferedImage> SCENE = Movie.scene(1, 1, 30, 200, 120);

    @ParameterizedTest
    @CsvSource({
        "libopenh264, a.mp4, 10",
        "mpeg4, a.mov, 10",
        "mpeg4, a.avi, 10",
        "mjpeg, a.avi, 5",
        "libvpx, a.webm, 20",
        "mpeg2video, a.ts, 25",
        "ffv1, a.mkv, 10",
        "libopenh264, a.h264, 25"
    })
    void everyFormatGivesItsFramesInOrderAndOnTime(String codec, String name, int fps) throws SQLException {
        Path file = new Movie(codec, fps, 0).write(folder.resolve(name), SCENE);
        createStream("cam", file);

        assertThat(rows("SELECT WIDTH(v), HEIGHT(v), DURATION(v) FROM (VALUES (" + video(file) + ")) t(v)"))
                .containsExactly("200 120 " + 30.0 / fps);
        for (String source : List.of("cam", "TABLE(FRAMES(" + video(file) + "))")) {
            ResultSet frames = open("SELECT frame_no, ts, frame FROM " + source);
            for (int i = 0; i < SCENE.size(); i++) {
                assertThat(frames.next()).isTrue();
                assertThat(frames.getLong(1)).isEqualTo(i);
                assertThat(frames.getTimestamp(2).getTime()).isEqualTo(i * 1000L / fps);
                BufferedImage frame = frames.getObject(3, BufferedImage.class);
                assertThat(difference(frame, SCENE.get(i)))
                        .isLessThan(5)
                        .isLessThan(difference(frame, SCENE.get((i + 15) % SCENE.size())));
            }
            assertThat(frames.next()).isFalse();
            assertThat((Object) frames.getWarnings()).isNull();
        }
    }

    @Test
    void windowsGoByTheVideosOwnTimeAfterReopeningToo() throws SQLException {
        Path file = Movie.H264.write(folder.resolve("a.mp4"), SCENE);
        String url = "jdbc:felucca:file:" + folder.resolve("db");
        try (Connection first = DriverManager.getConnection(url)) {
            Sql.run(first, "CREATE STREAM cam WITH (connector = 'video', path = " + literal(file) + ")", "SHUTDOWN");
        }
        try (Connection second = DriverManager.getConnection(url)) {
            assertThat(Sql.rows(second, "SELECT MIN(frame_no), COUNT(*) FROM cam [RANGE 1 SECOND SLIDE 1 SECOND]"))
                    .containsExactly("0 10 +", "10 10 +", "20 10 +");
            Sql.run(second, "SHUTDOWN");
        }
    }

    @Test
    void declaredColumnsMatchByName() throws SQLException {
        String with = " WITH (connector = 'video', path = " + literal(Movie.H264.write(folder.resolve("a.mp4"), SCENE));
        run("CREATE STREAM cam (frame IMAGE, ts BIGINT, frame_no INT)" + with + ")");

        assertThat(rows("SELECT WIDTH(frame), ts FROM cam WHERE frame_no = 7")).containsExactly("200 700 +");
        assertFails("42", "no column colour", () -> run("CREATE STREAM b (colour INT)" + with + ")"));
        assertFails("22023", "applies to a camera", () -> run("CREATE STREAM b" + with + ", timeout = '1 second')"));
    }

    @ParameterizedTest
    @ValueSource(ints = {90, 180, 270})
    void aPhonesVideoIsTurnedUpright(int degrees) throws SQLException {
        Path file = new Movie("libopenh264", 10, degrees).write(folder.resolve("phone.mp4"), SCENE.subList(0, 3));
        BufferedImage upright = degrees == 180
                ? new BufferedImage(200, 120, BufferedImage.TYPE_3BYTE_BGR)
                : new BufferedImage(120, 200, BufferedImage.TYPE_3BYTE_BGR);
        Graphics2D pen = upright.createGraphics();
        pen.translate(upright.getWidth() / 2, upright.getHeight() / 2);
        pen.rotate(Math.toRadians(degrees));
        pen.drawImage(SCENE.get(0), -100, -60, null);
        createStream("cam", file);

        assertThat(rows("SELECT WIDTH(" + video(file) + ")")).containsExactly(Integer.toString(upright.getWidth()));
        assertThat(difference(
                        upright,
                        column("SELECT frame FROM cam", BufferedImage.class).get(0)))
                .isLessThan(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"h2", "derby"})
    void aValueComesBackByteForByte(String store) throws SQLException, IOException {
        byte[] bytes = Files.readAllBytes(Movie.H264.write(folder.resolve("a.mp4"), SCENE));
        try (Connection other = DriverManager.getConnection("jdbc:felucca:mem:videos-" + store + ";store=" + store)) {
            Sql.run(other, "CREATE TABLE t (v VIDEO)", "CREATE STREAM s (v VIDEO)");
            ResultSet counts = other.createStatement()
                    .executeQuery("SELECT frame_no FROM s, TABLE(FRAMES(s.v)) f WHERE frame_no > 27");
            Sql.update(other, "INSERT INTO t VALUES (?)", bytes);
            Sql.update(other, "INSERT INTO s VALUES (?)", bytes);
            ResultSet stored = other.createStatement().executeQuery("SELECT v FROM t");

            assertThat(stored.next()).isTrue();
            assertThat(stored.getBytes(1)).isEqualTo(bytes);
            assertThat(Sql.next(counts, 2)).containsExactly("28 +", "29 +");
            Sql.run(other, "SHUTDOWN");
        }
    }

    @ParameterizedTest
    @CsvSource({"mpeg4, a.avi", "libopenh264, a.mkv"})
    void aFileThatIsCutShortGivesItsGoodFramesAndADeadLetter(String codec, String name) throws Exception {
        Path whole = new Movie(codec, 10, 0).write(folder.resolve(name), SCENE);
        byte[] bytes = Files.readAllBytes(whole);
        Path cut = Files.write(folder.resolve("cut-" + name), Arrays.copyOf(bytes, bytes.length * 3 / 4));
        createStream("cut", cut);

        ResultSet frames = open("SELECT frame_no FROM cut");
        assertThat(Sql.next(frames, 100)).hasSizeBetween(10, 29);
        assertThat(frames.getWarnings().getMessage()).contains("cut short");
        assertThat(rows("SELECT cause FROM sys.dead_letters")).containsExactly("the file is cut short");
        assertFails("22", "cut short", () -> rows("SELECT " + video(cut)));
    }

    @Test
    void whatIsNotAVideoIsRefused() throws Exception {
        Path good = Movie.H264.write(folder.resolve("good.mp4"), SCENE);
        byte[] bytes = Files.readAllBytes(good);
        ImageIO.write(SCENE.get(0), "png", folder.resolve("picture.mp4").toFile());
        ImageIO.write(SCENE.get(0), "jpg", folder.resolve("photo.mp4").toFile());
        Files.write(folder.resolve("empty.mp4"), new byte[0]);
        Files.write(folder.resolve("cut.mp4"), Arrays.copyOf(bytes, bytes.length / 2));
        Files.writeString(folder.resolve("text.mp4"), "These are notes on a film.\n".repeat(50));

        for (String name : List.of("picture.mp4", "empty.mp4", "cut.mp4", "text.mp4")) {
            assertFails("22", name, () -> rows("SELECT " + video(folder.resolve(name))));
            assertFails("22", name, () -> createStream("bad", folder.resolve(name)));
        }
        assertFails("22", "not a video", () -> rows("SELECT " + video(folder.resolve("photo.mp4"))));
        assertFails("58", "no such file", () -> createStream("bad", folder.resolve("absent.mp4")));
        run("SET max_image_pixels = 1000");
        assertFails("54", "200 x 120", () -> rows("SELECT " + video(good)));
        assertFails("54", "200 x 120", () -> createStream("bad", good));
    }

    @Test
    void aPlaylistLeadsToNoOtherFile() throws Exception {
        Path other = new Movie("mpeg2video", 25, 0).write(folder.resolve("other.ts"), SCENE);
        Path allowed = Files.createDirectory(folder.resolve("allowed"));
        run("SET allowed_paths = " + literal(allowed), "CREATE TABLE t (v VIDEO)");

        for (String list : List.of(
                "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:1.2,\n" + other + "\n#EXT-X-ENDLIST\n",
                "ffconcat version 1.0\nfile '" + other + "'\n")) {
            Path file = Files.writeString(allowed.resolve("list.m3u8"), list);
            byte[] bytes = list.getBytes(StandardCharsets.UTF_8);
            assertFails("22", "supported format", () -> createStream("bad", file));
            assertFails("22", "supported format", () -> Sql.update(connection, "INSERT INTO t VALUES (?)", bytes));
        }
        assertFails("42501", "allowed_paths", () -> createStream("bad", other));
        assertFails("42501", "allowed_paths", () -> rows("SELECT " + video(other)));
        assertFails("22023", "rtsp://", () -> createStream("bad", other.toUri()));
    }

    @ParameterizedTest
    @CsvSource({"libopenh264, a.mp4", "mpeg4, a.avi", "libvpx, a.webm", "mjpeg, a.mov"})
    void randomDamageGivesFramesOrAClearError(String codec, String name) throws Exception {
        byte[] whole = Files.readAllBytes(new Movie(codec, 10, 0).write(folder.resolve(name), SCENE.subList(0, 15)));
        run("CREATE TABLE t (v VIDEO)");
        Random random = new Random(1);
        for (int trial = 0; trial < 25; trial++) {
            byte[] bytes = whole.clone();
            IntStream.range(0, 20).forEach(i -> bytes[random.nextInt(bytes.length)] = (byte) random.nextInt());
            try {
                Sql.update(connection, "INSERT INTO t VALUES (?)", bytes);
            } catch (SQLException e) {
                assertThat(e.getSQLState()).matches("(22|54).*");
            }
        }
        assertThat(column("SELECT WIDTH(frame) FROM t, TABLE(FRAMES(v))", Integer.class))
                .hasSizeGreaterThan(15)
                .allMatch(width -> width > 0);
    }
}
