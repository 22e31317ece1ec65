package io.felucca.acceptance.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Named queries that write media as files. */
@Timeout(60)
class MediaSinkTest {
    @TempDir
    Path root;

    private Path out;
    private Scratch database;

    @BeforeEach
    void connect() throws SQLException {
        out = root.resolve("out");
        database = new Scratch("h2");
        database.execute("CREATE STREAM s (name VARCHAR, ts TIMESTAMP, photo IMAGE, sound AUDIO, WATERMARK FOR ts)");
        database.execute(sink("files", out));
    }

    @AfterEach
    void shutDown() throws SQLException {
        database.close();
    }

    @Test
    void eachValueIsAFileOfItsOwnKind() throws Exception {
        database.execute(
                "CREATE QUERY q AS INSERT INTO files SELECT name, ts, photo, sound, ARRAY[GRAY(photo)] AS greys FROM s");
        byte[] jpeg = picture("jpg");
        database.execute("INSERT INTO s VALUES ('door', ?, ?, ?)", new Timestamp(1500), jpeg, wav());
        database.execute("INSERT INTO s VALUES (NULL, ?, NULL, ?)", new Timestamp(2000), wav());
        assertThat(files())
                .containsExactly(
                        "out/door_19700101T000001.500_greys_1.png",
                        "out/door_19700101T000001.500_photo.jpg",
                        "out/door_19700101T000001.500_sound.wav",
                        "out/null_19700101T000002.000_sound.wav");
        assertThat(out.resolve("door_19700101T000001.500_photo.jpg")).hasBinaryContent(jpeg);
    }

    @Test
    void aClipIsAVideoAndRowsWithNoOtherColumnsAreNumbered() throws Exception {
        database.execute(
                "CREATE QUERY q AS INSERT INTO files SELECT CLIP(photo) FROM s [RANGE 1 SECOND SLIDE 1 SECOND]");
        for (int i = 0; i < 4; i++) {
            database.execute("INSERT INTO s VALUES ('a', ?, ?, NULL)", new Timestamp(500L * i), picture("png"));
        }
        database.execute("ADVANCE STREAM s TO TIMESTAMP '1970-01-01 00:00:02'");
        assertThat(files()).containsExactly("out/000001.mp4", "out/000002.mp4");
    }

    @Test
    void noNameLeavesTheFolderOrReplacesAFile() throws Exception {
        Path kept = Files.writeString(Files.createDirectory(out).resolve("a.png"), "mine");
        Files.createSymbolicLink(out.resolve("link.png"), root.resolve("outside.png"));
        database.execute("CREATE QUERY q AS INSERT INTO files SELECT name, photo FROM s");
        for (String name : List.of("a", "a", "a", "link", "../up", "/b\\c\0", "", "..", "nul", "x".repeat(999))) {
            database.execute("INSERT INTO s VALUES (?, ?, ?, NULL)", name, new Timestamp(0), picture("png"));
        }
        assertThat(files())
                .containsExactlyInAnyOrderElementsOf(Stream.of(
                                "a",
                                "a-2",
                                "a-3",
                                "a-4",
                                "link",
                                "link-2",
                                "___up",
                                "_b_c_",
                                "_",
                                "__",
                                "_nul",
                                "x".repeat(200))
                        .map(name -> "out/" + name + ".png")
                        .toList());
        assertThat(kept).hasContent("mine");
    }

    @Test
    void whatCannotWorkIsRefusedAtOnce() throws IOException {
        Path file = Files.createFile(root.resolve("file"));
        assertThatThrownBy(() -> database.execute(sink("a", file))).hasMessageContaining("not a folder");
        assertThatThrownBy(() -> database.execute(sink("b", root.resolve("no/such"))))
                .hasMessageContaining("there is no folder");
        assertThatThrownBy(() -> database.execute("CREATE QUERY q AS INSERT INTO files SELECT name FROM s"))
                .hasMessageContaining("no column has those");
        assertThatThrownBy(() -> database.execute("CREATE QUERY q AS INSERT INTO files SELECT photo FROM s [ROWS 2]"))
                .hasMessageContaining("ISTREAM");
        assertThat(out).doesNotExist();
    }

    private static String sink(String name, Path folder) {
        return "CREATE SINK " + name + " WITH (connector = 'media', path = " + Scratch.literal(folder) + ")";
    }

    private List<String> files() throws SQLException, IOException {
        database.execute("FLUSH");
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(path -> !Files.isDirectory(path))
                    .map(path -> root.relativize(path).toString().replace('\\', '/'))
                    .sorted()
                    .toList();
        }
    }

    private static byte[] picture(String format) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ImageIO.write(new BufferedImage(64, 48, BufferedImage.TYPE_INT_RGB), format, bytes);
        return bytes.toByteArray();
    }

    private static byte[] wav() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        AudioFormat format = new AudioFormat(8000, 16, 1, true, false);
        AudioSystem.write(
                new AudioInputStream(new ByteArrayInputStream(new byte[1600]), format, 800),
                AudioFileFormat.Type.WAVE,
                bytes);
        return bytes.toByteArray();
    }
}
