package io.felucca.acceptance.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.media.MediaPlugin;
import java.awt.image.BufferedImage;
import java.awt.image.RescaleOp;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Images through JDBC, on the ORL faces and OpenCV's sample pictures. */
@Timeout(60)
class ImagesTest {
    @ParameterizedTest
    @ValueSource(strings = {"h2", "derby"})
    void streamedPhotosNameTheRightPerson(String store) throws SQLException {
        Path faces = Scratch.data("faces");
        try (Scratch database = new Scratch(store)) {
            database.execute("CREATE TABLE known (person VARCHAR(10), photo IMAGE)");
            for (int person = 1; person <= 20; person++) {
                for (int photo = 1; photo <= 5; photo++) {
                    String file =
                            faces.resolve("s" + person + "/" + photo + ".pgm").toString();
                    database.execute("INSERT INTO known VALUES (?, IMAGE_FILE(?))", "s" + person, file);
                }
            }
            database.execute("CREATE STREAM door WITH (connector = 'images', path = "
                    + Scratch.literal(faces.resolve("*/{6,7,8,9,10}.pgm")) + ")");
            Map<String, String> named = best(database.rows(
                    "SELECT d.folder || '/' || d.name, k.person, SIMILARITY(d.image, k.photo) FROM door d, known k"));
            assertThat(named).hasSize(100);
            assertThat(named.entrySet())
                    .filteredOn(seen -> seen.getKey().startsWith(seen.getValue() + "/"))
                    .hasSizeGreaterThanOrEqualTo(97);
        }
    }

    @Test
    void alteredCopiesRankTheirOriginalsFirst() throws SQLException, IOException {
        List<Path> files = new ArrayList<>();
        for (String name : List.of("box", "box_in_scene", "graf1", "graf3")) {
            files.add(Scratch.data("video/" + name + ".png"));
        }
        for (int i = 0; i < 100; i++) {
            files.add(Scratch.data("faces/s" + (1 + i / 5) + "/" + (1 + i % 5) + ".pgm"));
        }
        try (Scratch database = new Scratch("h2")) {
            database.execute("CREATE TABLE originals (id INT PRIMARY KEY, photo IMAGE)");
            database.execute("CREATE STREAM copies (name VARCHAR, photo IMAGE)");
            for (int id = 0; id < files.size(); id++) {
                database.execute("INSERT INTO originals VALUES (?, ?)", id, Files.readAllBytes(files.get(id)));
            }
            ResultSet scores =
                    database.open("SELECT c.name, o.id, SIMILARITY(c.photo, o.photo) FROM copies c JOIN originals o"
                            + " ON SIMILARITY(c.photo, o.photo) > 0.8");
            for (int id = 0; id < files.size(); id++) {
                for (var copy : copies(decode(files.get(id))).entrySet()) {
                    database.execute(
                            "INSERT INTO copies VALUES (?, ?)",
                            id + " " + copy.getKey(),
                            encode(copy.getValue(), "jpg"));
                }
            }
            database.execute("CLOSE STREAM copies");
            assertThat(best(Scratch.rows(scores)))
                    .hasSize(files.size() * 7)
                    .allSatisfy((copy, original) -> assertThat(copy).startsWith(original + " "));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"h2", "derby"})
    void aBadImageFailsItsStatementAndNothingElse(String store) throws SQLException, IOException {
        byte[] good = encode(noise(), "jpg");
        byte[] huge = encode(noise(), "png");
        ByteBuffer.wrap(huge).putInt(16, 20_000).putInt(20, 20_000);
        try (Scratch database = new Scratch(store)) {
            database.execute("CREATE TABLE t (photo IMAGE)");
            database.execute("CREATE STREAM s (photo IMAGE)");
            ResultSet streamed = database.open("SELECT photo, WIDTH(photo), HEIGHT(photo) FROM s");
            for (String insert : List.of("INSERT INTO t VALUES (?)", "INSERT INTO s VALUES (?)")) {
                assertFails(database, insert, new byte[0], "22000");
                assertFails(database, insert, new byte[] {1, 2, 3}, "22000");
                assertFails(database, insert, Arrays.copyOf(good, good.length / 2), "22000");
                assertFails(database, insert, huge, "54000");
                database.execute(insert, good);
            }
            assertFails(database, "SELECT SIMILARITY(photo, ?) FROM t", huge, "54000");
            database.execute("CLOSE STREAM s");
            for (ResultSet result :
                    List.of(streamed, database.open("SELECT photo, WIDTH(photo), HEIGHT(photo) FROM t"))) {
                assertThat(result.next()).isTrue();
                assertThat(result.getBytes(1)).isEqualTo(good);
                assertThat(result.getObject(1, BufferedImage.class).getWidth()).isEqualTo(60);
                assertThat(List.of(result.getInt(2), result.getInt(3))).containsExactly(60, 40);
                assertThat(result.next()).isFalse();
            }
        }
    }

    @Test
    void anUnreadableFileInAFolderIsADeadLetter(@TempDir Path folder) throws SQLException, IOException {
        Files.writeString(folder.resolve("1.png"), "not a picture");
        ImageIO.write(noise(), "png", folder.resolve("2.png").toFile());
        try (Scratch database = new Scratch("h2")) {
            database.execute("CREATE STREAM s (name VARCHAR, frame IMAGE, ts TIMESTAMP, WATERMARK FOR ts)"
                    + " WITH (connector = 'images', path = " + Scratch.literal(folder) + ")");
            ResultSet result = database.open("SELECT name, WIDTH(frame), ts FROM s");
            assertThat(Scratch.rows(result)).containsExactly(List.of("2.png", "60", "1970-01-01 00:00:01"));
            assertThat(database.rows("SELECT * FROM sys.dead_letters"))
                    .singleElement()
                    .asString()
                    .contains("1.png", "not an image");
        }
    }

    private static void assertFails(Scratch database, String sql, byte[] image, String state) {
        assertThatExceptionOfType(SQLException.class)
                .isThrownBy(() -> database.execute(sql, image))
                .withMessageContaining("image")
                .satisfies(e -> assertThat(e.getSQLState()).isEqualTo(state));
    }

    /** For each value of the first column, the second column of the row with the highest third. */
    private static Map<String, String> best(List<List<String>> rows) {
        Map<String, List<String>> best = new HashMap<>();
        Comparator<List<String>> byScore = Comparator.comparingDouble(row -> Double.parseDouble(row.get(2)));
        rows.forEach(row -> best.merge(row.get(0), row, BinaryOperator.maxBy(byScore)));
        Map<String, String> names = new HashMap<>();
        best.forEach((key, row) -> names.put(key, row.get(1)));
        return names;
    }

    private static Map<String, BufferedImage> copies(BufferedImage image) {
        int w = image.getWidth();
        int h = image.getHeight();
        return Map.of(
                "recompressed", image,
                "halved", redraw(image, w / 2, h / 2),
                "brightened", new RescaleOp(1.1f, 25, null).filter(image, null),
                "cropped right", image.getSubimage(0, 0, w - w / 10, h),
                "cropped above", image.getSubimage(0, h / 10, w, h - h / 10),
                "cropped to nine tenths", image.getSubimage(w / 20, h / 20, w - w / 10, h - h / 10),
                "cropped all round", image.getSubimage(w / 10, h / 10, w - w / 5, h - h / 5));
    }

    private static BufferedImage decode(Path file) throws IOException {
        Encoded value = new Encoded(Bytes.wrap(Files.readAllBytes(file)));
        BufferedImage image = new MediaPlugin()
                .types()
                .get(0)
                .toJava(value, BufferedImage.class)
                .orElseThrow();
        return redraw(image, image.getWidth(), image.getHeight());
    }

    private static BufferedImage redraw(BufferedImage source, int width, int height) {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        image.createGraphics().drawImage(source, 0, 0, width, height, null);
        return image;
    }

    private static BufferedImage noise() {
        BufferedImage image = new BufferedImage(60, 40, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, 60, 40, new Random(1).ints(60 * 40).toArray(), 0, 60);
        return image;
    }

    private static byte[] encode(BufferedImage image, String format) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ImageIO.write(image, format, out);
        return out.toByteArray();
    }
}
