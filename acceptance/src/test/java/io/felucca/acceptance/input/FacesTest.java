package io.felucca.acceptance.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** FACES and FACE_SIMILARITY through JDBC, on the ORL faces and on frames of OpenCV's sample video. */
class FacesTest {
    private static final int PHOTOS = 200;
    private static final int FRAMES = 17;
    private static final double[] SCALES = {0.35, 0.5, 0.75, 1, 1.3, 1.7};

    /** A frame is cut into 4 x 3 cells of this size, and each gets one face. */
    private static final int CELL = 192;

    private static final List<BufferedImage> STREET = new ArrayList<>();

    @TempDir
    Path empty;

    @ParameterizedTest
    @CsvSource({
        "ACCURATE_LEARNED, 98, 93",
        "FAST_LEARNED,     95, 50",
        "ACCURATE,         95, 55",
        "FAST,             95, 55"
    })
    void photosOfOnePersonScoreAboveAHalf(FaceMethod method, double leastNamed, double leastAccepted)
            throws SQLException {
        double[][] scores = new double[PHOTOS][PHOTOS];
        try (Scratch database = method.open(empty)) {
            database.execute("CREATE TABLE photos (id INT, photo IMAGE)");
            for (int id = 0; id < PHOTOS; id++) {
                database.execute("INSERT INTO photos VALUES (?, IMAGE_FILE(?))", id, photoFile(id));
            }
            ResultSet pairs = database.open(
                    "SELECT a.id, b.id, FACE_SIMILARITY(a.photo, b.photo) FROM photos a JOIN photos b ON a.id < b.id");
            while (pairs.next()) {
                scores[pairs.getInt(1)][pairs.getInt(2)] = pairs.getDouble(3);
                scores[pairs.getInt(2)][pairs.getInt(1)] = pairs.getDouble(3);
            }
        }
        double named = 0;
        double accepted = 0;
        double mistaken = 0;
        for (int a = 0; a < PHOTOS; a++) {
            int best = a;
            for (int b = 0; b < PHOTOS; b++) {
                if ((a % 10 < 5) != (b % 10 < 5) && (best == a || scores[a][b] > scores[a][best])) {
                    best = b;
                }
                if (scores[a][b] > 0.5) {
                    accepted += a / 10 == b / 10 ? 100.0 / (PHOTOS * 9) : 0;
                    mistaken += a / 10 == b / 10 ? 0 : 100.0 / (PHOTOS * (PHOTOS - 10));
                }
            }
            named += a / 10 == best / 10 ? 100.0 / PHOTOS : 0;
        }
        System.out.printf("%s: rank-1 %.1f%%, true pairs %.1f%%, false %.2f%%%n", method, named, accepted, mistaken);
        assertThat(named).isGreaterThanOrEqualTo(leastNamed);
        assertThat(accepted).isGreaterThanOrEqualTo(leastAccepted);
        assertThat(mistaken).isLessThanOrEqualTo(0.5);
    }

    @ParameterizedTest
    @CsvSource({"ACCURATE_LEARNED, 0", "FAST_LEARNED, 1", "ACCURATE, 0", "FAST, 1"})
    void facesPastedIntoFramesAreFound(FaceMethod method, int smallestScale) throws Exception {
        Random random = new Random(7);
        int[] found = new int[SCALES.length];
        int wrong = 0;
        try (Scratch database = method.open(empty)) {
            for (int number = 0; number < FRAMES; number++) {
                BufferedImage frame = street(database, number);
                List<Rectangle> heads = new ArrayList<>();
                for (int cell = 0; cell < 12; cell++) {
                    double scale = SCALES[(cell + number) % SCALES.length];
                    Rectangle head = new Rectangle((int) (92 * scale), (int) (112 * scale));
                    head.x = cell % 4 * CELL + random.nextInt(CELL - head.width);
                    head.y = cell / 4 * CELL + random.nextInt(CELL - head.height);
                    paste(photo(database, (number * 12 + cell) * 71 % PHOTOS), frame, head, 0);
                    heads.add(head);
                }
                List<Rectangle> boxes = boxes(database, frame);
                for (int cell = 0; cell < 12; cell++) {
                    Rectangle head = heads.get(cell);
                    if (boxes.removeIf(box -> overlap(box, head) >= 0.5)) {
                        found[(cell + number) % SCALES.length]++;
                    }
                }
                wrong += boxes.size();
            }
        }
        System.out.printf("%s: %s of %d at each size, %d false%n", method, Arrays.toString(found), FRAMES * 2, wrong);
        assertThat(Arrays.stream(found).skip(smallestScale).average().orElseThrow())
                .isGreaterThanOrEqualTo(0.95 * FRAMES * 2);
        assertThat(wrong).isLessThanOrEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource
    void aWantedFaceIsKnownInAFrameAndInItsCrop(FaceMethod method) throws Exception {
        try (Scratch database = method.open(empty)) {
            database.execute("CREATE TABLE wanted (person INT, photo IMAGE)");
            for (int person = 0; person < 6; person++) {
                database.execute("INSERT INTO wanted VALUES (?, IMAGE_FILE(?))", person, photoFile(person * 10));
            }
            database.execute("CREATE STREAM cam (id INT, frame IMAGE)");
            ResultSet inFrames = database.open(
                    "SELECT STREAM c.id, w.person FROM cam c JOIN wanted w ON FACE_SIMILARITY(c.frame, w.photo) > 0.5");
            ResultSet inCrops =
                    database.open("SELECT STREAM c.id, w.person FROM cam c, TABLE(FACES(c.frame)) f, wanted w"
                            + " WHERE FACE_SIMILARITY(f.crop, w.photo) > 0.5");
            List<List<Integer>> people = List.of(List.of(), List.of(1), List.of(4, 12, 5), List.of(16));
            for (int id = 0; id < people.size(); id++) {
                BufferedImage frame = street(database, id);
                int x = 0;
                for (int person : people.get(id)) {
                    paste(photo(database, person * 10), frame, new Rectangle(x, 2 * x / 3, 110, 134), x / 4000.0);
                    x += 300;
                }
                database.execute("INSERT INTO cam VALUES (?, ?)", id, encode(frame, "jpg"));
            }
            database.execute("CLOSE STREAM cam");
            List<List<String>> expected = List.of(List.of("1", "1"), List.of("2", "4"), List.of("2", "5"));
            assertThat(Scratch.rows(inFrames)).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(Scratch.rows(inCrops)).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCropFromBrowsToChinIsStillThatPerson(FaceMethod method) throws SQLException {
        try (Scratch database = method.open(empty)) {
            String sql = "SELECT FACE_SIMILARITY(CROP(IMAGE_FILE(?), 6, 28, 80, 80), IMAGE_FILE(?)) > 0.5";
            for (int id = 0; id < 50; id += 10) {
                assertThat(database.rows(sql, photoFile(id), photoFile(id))).hasToString("[[true]]");
                assertThat(database.rows(sql, photoFile(id), photoFile(id + 10)))
                        .hasToString("[[false]]");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLargePhotoAndATinyOneShowTheSameFace(FaceMethod method) throws Exception {
        try (Scratch database = method.open(empty)) {
            BufferedImage photo = photo(database, 0);
            BufferedImage large = new BufferedImage(3000, 2000, BufferedImage.TYPE_3BYTE_BGR);
            Rectangle head = new Rectangle(2264, 300, 736, 896);
            paste(photo, large, head, 0);
            assertThat(boxes(database, large)).singleElement().matches(box -> overlap(box, head) > 0.7);

            BufferedImage tiny = new BufferedImage(46, 56, BufferedImage.TYPE_INT_ARGB);
            paste(photo, tiny, new Rectangle(46, 56), 0);
            assertThat(similarity(database, encode(large, "bmp"), encode(tiny, "png")))
                    .isGreaterThan(0.5);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPictureWithNoFaceMatchesNothing(FaceMethod method) throws Exception {
        Random random = new Random(3);
        try (Scratch database = method.open(empty)) {
            for (int[] size : new int[][] {{1, 1}, {12, 12}, {92, 112}, {300, 300}, {40_000, 13}, {13, 40_000}}) {
                BufferedImage noise = new BufferedImage(size[0], size[1], BufferedImage.TYPE_3BYTE_BGR);
                noise.setRGB(
                        0,
                        0,
                        size[0],
                        size[1],
                        random.ints(size[0] * (long) size[1]).toArray(),
                        0,
                        size[0]);
                assertThat(boxes(database, noise)).isEmpty();
                assertThat(similarity(database, encode(noise, "bmp"), encode(noise, "bmp")))
                        .isZero();
            }
            assertThat(database.rows("SELECT * FROM TABLE(FACES(CAST(NULL AS IMAGE)))"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ACCURATE_LEARNED | BlazeFace and Haar cascade, then dlib ResNet
            FAST_LEARNED     | BlazeFace, then LBP histograms
            ACCURATE         | Haar cascade, then LBP histograms
            FAST             | LBP cascade, then LBP histograms
            """)
    void explainNamesTheMethod(FaceMethod method, String name) throws SQLException {
        try (Scratch database = method.open(empty)) {
            database.execute("CREATE STREAM pairs (a IMAGE, b IMAGE)");
            assertThat(database.rows("EXPLAIN SELECT STREAM FACE_SIMILARITY(a, b) FROM pairs")
                            .toString())
                    .contains(name);
        }
    }

    private static String photoFile(int id) {
        return Scratch.data("faces/s" + (id / 10 + 1) + "/" + (id % 10 + 1) + ".pgm")
                .toString();
    }

    private static BufferedImage photo(Scratch database, int id) throws SQLException {
        try (ResultSet result = database.open("SELECT IMAGE_FILE(?)", photoFile(id))) {
            result.next();
            return result.getObject(1, BufferedImage.class);
        }
    }

    /** A copy of one of every 20 frames. */
    private static BufferedImage street(Scratch database, int number) throws SQLException {
        if (STREET.isEmpty()) {
            database.execute("CREATE STREAM street WITH (connector = 'video', path = "
                    + Scratch.literal(Scratch.data("video/vtest.avi")) + ")");
            try (ResultSet frames = database.open("SELECT STREAM frame FROM street WHERE MOD(frame_no, 20) = 5")) {
                while (STREET.size() < FRAMES && frames.next()) {
                    STREET.add(frames.getObject(1, BufferedImage.class));
                }
            }
        }
        BufferedImage copy = new BufferedImage(4 * CELL, 3 * CELL, BufferedImage.TYPE_3BYTE_BGR);
        paste(STREET.get(number), copy, new Rectangle(copy.getWidth(), copy.getHeight()), 0);
        return copy;
    }

    private static void paste(BufferedImage part, BufferedImage whole, Rectangle place, double tilt) {
        Graphics2D canvas = whole.createGraphics();
        canvas.setRenderingHint(RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
        canvas.rotate(tilt, place.getCenterX(), place.getCenterY());
        canvas.drawImage(part, place.x, place.y, place.width, place.height, null);
        canvas.dispose();
    }

    private static List<Rectangle> boxes(Scratch database, BufferedImage image) throws SQLException, IOException {
        List<Rectangle> boxes = new ArrayList<>();
        try (ResultSet faces = database.open(
                "SELECT x, y, w, h, score, WIDTH(crop), HEIGHT(crop) FROM TABLE(FACES(?))", encode(image, "bmp"))) {
            while (faces.next()) {
                Rectangle box = new Rectangle(faces.getInt(1), faces.getInt(2), faces.getInt(3), faces.getInt(4));
                assertThat(new Rectangle(image.getWidth(), image.getHeight()).contains(box))
                        .isTrue();
                assertThat(faces.getDouble(5)).isStrictlyBetween(0.5, 1.0);
                assertThat(List.of(faces.getInt(6), faces.getInt(7))).containsExactly(box.width, box.height);
                assertThat(boxes).noneMatch(other -> overlap(box, other) > 0.5);
                boxes.add(box);
            }
        }
        return boxes;
    }

    private static double similarity(Scratch database, byte[] a, byte[] b) throws SQLException {
        return Double.parseDouble(
                database.rows("SELECT FACE_SIMILARITY(?, ?)", a, b).get(0).get(0));
    }

    private static double overlap(Rectangle a, Rectangle b) {
        Rectangle both = a.intersection(b);
        double shared = both.isEmpty() ? 0 : both.width * both.height;
        return shared / (a.width * a.height + b.width * b.height - shared);
    }

    private static byte[] encode(BufferedImage image, String format) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ImageIO.write(image, format, out);
        return out.toByteArray();
    }
}
