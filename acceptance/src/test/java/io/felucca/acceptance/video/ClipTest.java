package io.felucca.acceptance.video;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.acceptance.Sql;
import io.felucca.media.image.Cache;
import java.awt.image.BufferedImage;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code CLIP}, and the frames that windows hold for it. */
class ClipTest extends Studio {
    private static final List<BufferedImage> SCENE = Movie.scene(2, 2, 40, 200, 120);

    @Test
    void aWindowBecomesAPlayableVideo() throws SQLException {
        createStream("cam", Movie.H264.write(folder.resolve("a.mp4"), SCENE));
        run("CREATE TABLE clips (v VIDEO)");

        List<byte[]> clips = column("SELECT CLIP(frame) FROM cam [RANGE 2 SECONDS SLIDE 2 SECONDS]", byte[].class);
        assertThat(clips).hasSize(2);
        assertThat(new String(clips.get(1), StandardCharsets.ISO_8859_1)).contains("ftyp", "avcC", "moov");
        Sql.update(connection, "INSERT INTO clips VALUES (?)", clips.get(1));
        assertThat(rows("SELECT WIDTH(v), HEIGHT(v), DURATION(v) FROM clips")).containsExactly("200 120 2.0");
        List<BufferedImage> frames = column("SELECT frame FROM clips, TABLE(FRAMES(v))", BufferedImage.class);
        assertThat(frames).hasSize(20);
        for (int i = 0; i < 20; i++) {
            assertThat(difference(frames.get(i), SCENE.get(20 + i))).isLessThan(7);
        }
    }

    @Test
    void framesOfAnySizeKeepTheirOwnPace() throws SQLException {
        run("CREATE TABLE shots (ts TIMESTAMP, image IMAGE)", "CREATE TABLE clips (v VIDEO)");
        int[][] shots = {{1500, 33, 21}, {1000, 101, 75}, {1040, 5, 60}, {1500, 1, 1}, {4000, 64, 64}};
        for (int[] shot : shots) {
            BufferedImage image = Movie.scene(1, 1, 1, shot[1], shot[2]).get(0);
            Sql.update(connection, "INSERT INTO shots VALUES (?, ?)", Instant.ofEpochMilli(shot[0]), image);
        }
        String measures = "SELECT WIDTH(v), HEIGHT(v), DURATION(v) FROM ";
        Sql.update(
                connection,
                "INSERT INTO clips VALUES (?)",
                column("SELECT CLIP(image) FROM shots", byte[].class).get(0));

        assertThat(rows(measures + "clips"))
                .isEqualTo(rows(measures + "(SELECT CLIP(image) AS v FROM shots)"))
                .containsExactly("102 76 3.46");
        assertThat(column("SELECT ts FROM clips, TABLE(FRAMES(v))", Instant.class))
                .map(Instant::toEpochMilli)
                .containsExactly(0L, 40L, 500L, 1750L, 3000L);
        assertThat(rows("SELECT COUNT(*) FROM clips WHERE v = (SELECT CLIP(image) FROM shots)"))
                .containsExactly("1");
        assertThat(rows(measures + "(SELECT CLIP(image) AS v FROM (SELECT image FROM shots WHERE WIDTH(image) = 1))"))
                .containsExactly("16 16 0.1");
        assertThat(rows("SELECT CLIP(image) IS NULL FROM shots WHERE FALSE")).containsExactly("true");
    }

    @Test
    void aSlidingWindowsClipFollowsIt() throws SQLException {
        createStream("cam", Movie.H264.write(folder.resolve("a.mp4"), SCENE));

        assertThat(column(
                        "SELECT DURATION(CLIP(frame)) FROM cam [ROWS 3] HAVING MAX(frame_no) IN (1, 30)", Double.class))
                .containsExactly(0.2, 0.2, 0.3, 0.3);
    }

    /** MPEG-4 here has frames that are stored out of order, and that refer across key frames. */
    @ParameterizedTest
    @CsvSource({"libopenh264, a.mp4", "mpeg4, a.avi", "mpeg2video, a.ts", "libvpx-vp9, a.webm", "mjpeg, a.avi"})
    void heldFramesAreSmallAndComeBackExactly(String codec, String name) throws SQLException {
        Path file = new Movie(codec, 25, 0).write(folder.resolve(name), SCENE);
        createStream("cam", file);
        List<byte[]> expected = column("SELECT frame FROM TABLE(FRAMES(" + video(file) + "))", byte[].class);
        // The pixels alone would be 2.9 MB.
        run("SET max_state = '1 MB'");

        for (String order : List.of("", " DESC")) {
            ResultSet frames = open("SELECT frame_no, frame FROM cam [ROWS 40 SLIDE 40] ORDER BY frame_no" + order);
            for (int i = 0; i < SCENE.size(); i++) {
                assertThat(frames.next()).isTrue();
                Cache.PIXELS.slot(any -> Cache.PIXELS.capacity() - 1000).get(() -> "what drives all pixels out");
                assertThat(frames.getBytes(2)).isEqualTo(expected.get(frames.getInt(1)));
            }
        }
    }
}
