package io.felucca.acceptance.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code PEOPLE} on 20 model-labelled frames of OpenCV's sample video. Its constants were chosen on other frames. */
@Timeout(120)
class PeopleTest {
    @ParameterizedTest
    @ValueSource(strings = {"accurate", "fast"})
    void mostWalkersAreFoundAndLittleElse(String toolbox) throws SQLException, IOException {
        Path video = Scratch.data("video/vtest.avi");
        Map<String, List<Rectangle>> unfound = walkers();
        int walkers = unfound.values().stream().mapToInt(List::size).sum();
        try (Scratch database = new Scratch("h2")) {
            database.execute("SET toolbox = '" + toolbox + "'");
            database.execute("CREATE STREAM cam WITH (connector = 'video', path = " + Scratch.literal(video) + ")");
            List<List<String>> boxes = database.rows("SELECT frame_no, x, y, w, h, score"
                    + " FROM cam, TABLE(PEOPLE(frame)) WHERE MOD(frame_no, 40) = 30");
            int found = 0;
            for (List<String> row : boxes) {
                assertThat(Double.parseDouble(row.get(5))).isStrictlyBetween(0.5, 1.0);
                List<Rectangle> left = Objects.requireNonNull(unfound.get(row.get(0)));
                Rectangle box = box(row);
                Optional<Rectangle> match = left.stream()
                        .filter(walker -> overlap(walker, box) >= 0.5)
                        .max(Comparator.comparingDouble(walker -> overlap(walker, box)));
                found += match.map(left::remove).orElse(false) ? 1 : 0;
            }
            System.out.println(
                    "PEOPLE, " + toolbox + ": " + found + " of " + walkers + " in " + boxes.size() + " boxes");
            assertThat((double) found / walkers).isGreaterThanOrEqualTo(0.7);
            assertThat((double) found / boxes.size()).isGreaterThanOrEqualTo(0.85);
        }
    }

    @Test
    void blankPicturesOfAnyShapeHaveNobody() throws SQLException {
        try (Scratch database = new Scratch("h2")) {
            for (int[] size : new int[][] {{1, 1}, {1, 500}, {3000, 1}, {9, 44}, {64, 128}, {200, 150}}) {
                BufferedImage blank = new BufferedImage(size[0], size[1], BufferedImage.TYPE_INT_ARGB);
                assertThat(database.rows("SELECT * FROM TABLE(PEOPLE(?))", blank))
                        .isEmpty();
            }
        }
    }

    private static Map<String, List<Rectangle>> walkers() throws IOException {
        Map<String, List<Rectangle>> walkers = new HashMap<>();
        try (InputStream file = Objects.requireNonNull(PeopleTest.class.getResourceAsStream("/walkers.csv"))) {
            new String(file.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> List.of(line.split(",", -1)))
                    .forEach(row -> walkers.computeIfAbsent(row.get(0), frame -> new ArrayList<>())
                            .add(box(row)));
        }
        return walkers;
    }

    private static Rectangle box(List<String> row) {
        int[] numbers = row.subList(1, 5).stream().mapToInt(Integer::parseInt).toArray();
        return new Rectangle(numbers[0], numbers[1], numbers[2], numbers[3]);
    }

    /** Intersection over union. */
    private static double overlap(Rectangle a, Rectangle b) {
        Rectangle both = a.intersection(b);
        double shared = both.isEmpty() ? 0 : both.width * both.height;
        return shared / (a.width * a.height + b.width * b.height - shared);
    }
}
