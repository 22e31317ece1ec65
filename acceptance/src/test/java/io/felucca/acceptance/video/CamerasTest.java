package io.felucca.acceptance.video;

import static io.felucca.acceptance.Sql.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.felucca.acceptance.Sql;
import io.felucca.acceptance.video.FakeCamera.Viewer;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Live streams from cameras. */
class CamerasTest extends Studio {
    private static final List<BufferedImage> SCENE = Movie.scene(3, 3, 20, 96, 64);

    private FakeCamera camera;

    @BeforeEach
    void startCamera() throws IOException {
        camera = new FakeCamera();
    }

    @AfterEach
    void stopCamera() throws IOException {
        camera.close();
    }

    @Test
    void oneConnectionFeedsAllQueriesAndAnotherFollowsIt() throws Exception {
        createStream("cam", camera.url("http"));
        assertThat(rows("SELECT state, error FROM sys.streams")).containsExactly("connecting null");
        ResultSet frames = open("SELECT frame FROM cam");
        ResultSet numbers = open("SELECT frame_no FROM cam WHERE MOD(frame_no, 10) = 9");

        try (Viewer first = camera.accept()) {
            first.sendJpegs(SCENE);
            for (BufferedImage sent : SCENE) {
                assertThat(frames.next()).isTrue();
                assertThat(difference(frames.getObject(1, BufferedImage.class), sent))
                        .isLessThan(15);
            }
            assertThat(Sql.next(numbers, 2)).containsExactly("9 +", "19 +");
            assertThat(rows("SELECT state, rows_in, error FROM sys.streams")).containsExactly("open 20 null");
        }
        try (Viewer second = camera.accept()) {
            run("FLUSH");
            String cause = "camera http://127.0.0.1:\\d+: the connection ended";
            assertThat(rows("SELECT state, error FROM sys.streams").get(0)).matches("reconnecting " + cause);
            assertThat(rows("SELECT waiting_for FROM sys.queries").get(0)).matches("stream cam to reconnect: " + cause);
            second.sendJpegs(SCENE);
            assertThat(Sql.next(numbers, 2)).containsExactly("29 +", "39 +");
            assertThat(rows("SELECT state, diverted_rows FROM sys.streams")).containsExactly("open 0");

            frames.close();
            numbers.close();
            run("DROP STREAM cam");
            second.awaitEnd();
        }
    }

    @Test
    void anRtspCameraKeepsItsOwnPace() throws Exception {
        byte[] h264 = Files.readAllBytes(Movie.H264.write(folder.resolve("a.h264"), SCENE));
        createStream("cam", camera.url("rtsp"));
        ResultSet frames = open("SELECT ts, frame FROM cam");

        try (Viewer viewer = camera.accept()) {
            viewer.sendRtp(h264);
            long previous = 0;
            for (int i = 0; i < 12; i++) {
                assertThat(frames.next()).isTrue();
                long time = frames.getTimestamp(1).getTime();
                assertThat(i < 2 ? 100 : time - previous).isEqualTo(100);
                assertThat(difference(frames.getObject(2, BufferedImage.class), SCENE.get(i)))
                        .isLessThan(15);
                previous = time;
            }
            run("CLOSE STREAM cam");
            viewer.awaitEnd();
            assertThat(Sql.next(frames, 100)).hasSizeLessThan(9);
        }
    }

    @Test
    void anHttpCameraMaySendAnotherFormat() throws Exception {
        byte[] stream = Files.readAllBytes(new Movie("libopenh264", 25, 0).write(folder.resolve("a.ts"), SCENE));
        run("CREATE STREAM cam WITH (connector = 'video', url = " + literal(camera.url("http")) + ")");
        ResultSet widths = open("SELECT WIDTH(frame) FROM cam");

        try (Viewer viewer = camera.accept("video/mp2t")) {
            viewer.send(stream);
        }
        assertThat(Sql.next(widths, 20)).containsOnly("96 +");
    }

    @ParameterizedTest
    @ValueSource(strings = {"frame\r\nContent-Type: image/jpeg\r\n\r\n", "--frame\r\nX-Time: 0\r\n\r\n"})
    void sloppyMjpegIsReadAtTheSecondAttempt(String separator) throws Exception {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (BufferedImage frame : SCENE) {
            body.write(separator.getBytes(StandardCharsets.UTF_8));
            ImageIO.write(frame, "jpg", body);
        }
        createStream("cam", camera.url("http"));
        ResultSet widths = open("SELECT WIDTH(frame) FROM cam");

        for (int attempt = 0; attempt < 2; attempt++) {
            try (Viewer viewer = camera.accept()) {
                viewer.send(body.toByteArray());
            }
        }
        assertThat(Sql.next(widths, 19)).containsOnly("96 +");
    }

    @Test
    void aSilentCameraIsGivenUp() throws Exception {
        run("CREATE STREAM cam WITH (connector = 'video', timeout = '0.5 seconds', path = "
                + literal(camera.url("http")) + ")");

        try (Viewer silent = camera.accept()) {
            silent.awaitEnd();
        }
        assertThat(errorOfTheNextAttempt()).endsWith("no frame came in 0.5 s");
    }

    @Test
    void aWebPageIsNoCamera() throws Exception {
        createStream("cam", camera.url("http"));

        try (Viewer viewer = camera.accept("text/html")) {
            viewer.send("<html>Please log in</html>".getBytes(StandardCharsets.UTF_8));
        }
        assertThat(errorOfTheNextAttempt()).endsWith("hung up before it sent any video");
    }

    @Test
    void aReopenedDatabaseConnectsAgain() throws Exception {
        String url = "jdbc:felucca:file:" + folder.resolve("db");
        try (Connection first = DriverManager.getConnection(url)) {
            Sql.run(first, "CREATE STREAM cam WITH (connector = 'video', path = " + literal(camera.url("http")) + ")");
            try (Viewer viewer = camera.accept()) {
                Sql.run(first, "SHUTDOWN");
                viewer.awaitEnd();
            }
        }
        try (Connection second = DriverManager.getConnection(url)) {
            ResultSet widths = second.createStatement().executeQuery("SELECT WIDTH(frame) FROM cam");
            try (Viewer viewer = camera.accept()) {
                viewer.sendJpegs(SCENE);
                assertThat(Sql.next(widths, 1)).containsExactly("96 +");
            }
            assertThat(Sql.rows(second, "SELECT time_column FROM sys.streams")).containsExactly("ts");
            Sql.run(second, "SHUTDOWN");
        }
    }

    @Test
    void mistakesAreRefusedWithoutThePassword() throws SQLException {
        for (String url : List.of(camera.url("ftp"), camera.url("http").replace("@", "/x@"))) {
            assertThatThrownBy(() -> createStream("cam", url))
                    .hasMessageContaining("a camera's address")
                    .hasMessageNotContaining(FakeCamera.PASSWORD);
        }
        createStream("cam", camera.url("http"));
        assertFails("42", "come from its connector", () -> run("INSERT INTO cam (frame_no) VALUES (1)"));
        for (String sql :
                List.of("SHOW STREAMS", "DESCRIBE cam", "SELECT * FROM sys.streams", "EXPLAIN SELECT * FROM cam")) {
            assertThat(rows(sql)).isNotEmpty().noneMatch(row -> row.contains(FakeCamera.PASSWORD));
        }
    }

    private String errorOfTheNextAttempt() throws IOException, SQLException {
        Viewer next = camera.accept();
        try (next) {
            return rows("SELECT error FROM sys.streams").get(0);
        }
    }
}
