package io.felucca.media;

import static io.felucca.media.Pictures.flat;
import static io.felucca.media.Pictures.made;
import static io.felucca.media.Pictures.noise;
import static io.felucca.media.Pictures.scene;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import io.felucca.api.Encoded;
import io.felucca.media.motion.Motion;
import io.felucca.spi.AggregateFunction;
import io.felucca.spi.Toolbox;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Movement of known speed, at ten frames a second. */
class MotionTest {
    private static final int WIDTH = 400;
    private static final int HEIGHT = 300;
    private static final int[][] STEPS = {{2, 0}, {0, -5}, {-9, 7}, {24, 0}, {70, 15}};
    private static final Map<String, BufferedImage> BACKGROUNDS = new LinkedHashMap<>();
    private static final Map<String, Consumer<Graphics2D>> OBJECTS = new LinkedHashMap<>();

    static {
        BACKGROUNDS.put("shapes", scene(3, 700, 500));
        BACKGROUNDS.put("grain", noise(1, 700, 500, 1));
        BACKGROUNDS.put("clouds", noise(2, 700, 500, 12));
        BufferedImage pattern = noise(3, 28, 28, 4);
        OBJECTS.put("square", pen -> pen.fillRect(0, 0, 30, 30));
        OBJECTS.put("small disc", pen -> pen.fillOval(0, 0, 16, 16));
        OBJECTS.put("patterned", pen -> pen.drawImage(pattern, 0, 0, null));
    }

    @ParameterizedTest
    @EnumSource(Toolbox.class)
    void aSmallObjectHasItsOwnSpeed(Toolbox toolbox) {
        Map<String, BufferedImage> backgrounds = new LinkedHashMap<>(BACKGROUNDS);
        backgrounds.put("flat", flat(Color.DARK_GRAY, WIDTH, HEIGHT));
        backgrounds.put("chequered", chequered());
        assertSoftly(softly -> backgrounds.forEach((place, background) -> OBJECTS.forEach((name, object) -> {
            for (int[] step : STEPS) {
                softly.assertThat(speed(toolbox, 3, i -> {
                            BufferedImage frame = view(background, 0, 0);
                            draw(frame, object, 101 + i * step[0], 120 + i * step[1]);
                            return frame;
                        }))
                        .as("%s over %s by %d, %d", name, place, step[0], step[1])
                        .isCloseTo(truth(step[0], step[1]), withinPercentage(20));
            }
        })));
    }

    @ParameterizedTest
    @EnumSource(Toolbox.class)
    void aPanHasTheCamerasSpeedEvenAsTheLightChanges(Toolbox toolbox) {
        assertSoftly(softly -> BACKGROUNDS.forEach((place, background) -> {
            for (int[] step : STEPS) {
                softly.assertThat(speed(
                                toolbox,
                                3,
                                i -> lit(
                                        view(background, 50 + i * step[0], 50 + i * step[1]),
                                        (x, level) -> level * (1 - 0.15 * i),
                                        i)))
                        .as("%s by %d, %d", place, step[0], step[1])
                        .isCloseTo(truth(step[0], step[1]), withinPercentage(20));
            }
        }));
    }

    @ParameterizedTest
    @EnumSource(Toolbox.class)
    void lightIsNotMovement(Toolbox toolbox) {
        Map<String, Light> lights = Map.of(
                "noise alone", (x, level) -> level,
                "dimmed", (x, level) -> 0.35 * level,
                "brightened until it clips", (x, level) -> 1.6 * level + 40,
                "gamma", (x, level) -> 255 * Math.sqrt(level / 255),
                "from one side", (x, level) -> level * (0.3 + x / WIDTH),
                "a shadow", (x, level) -> x > 150 ? level / 2 : level,
                "switched off", (x, level) -> 0);
        assertSoftly(softly ->
                BACKGROUNDS.forEach((place, background) -> lights.forEach((name, light) -> softly.assertThat(speed(
                                toolbox, 3, i -> lit(view(background, 0, 0), i == 1 ? light : (x, level) -> level, i)))
                        .as("%s, %s", place, name)
                        .isLessThan(0.01))));
    }

    @ParameterizedTest
    @EnumSource(Toolbox.class)
    void theFasterOfTwoLikeObjectsCounts(Toolbox toolbox) {
        Consumer<Graphics2D> square = Objects.requireNonNull(OBJECTS.get("square"));
        assertThat(speed(toolbox, 4, i -> {
                    BufferedImage frame = flat(Color.BLACK, WIDTH, HEIGHT);
                    draw(frame, square, 100 + 3 * i, 60);
                    draw(frame, square, 100 + 30 * i, 150);
                    return frame;
                }))
                .isCloseTo(truth(30, 0), withinPercentage(20));
    }

    @ParameterizedTest
    @EnumSource(Toolbox.class)
    void aColourAsBrightAsItsBackgroundIsSeen(Toolbox toolbox) {
        assertThat(speed(toolbox, 2, i -> {
                    BufferedImage frame = flat(new Color(76, 76, 76), WIDTH, HEIGHT);
                    frame.createGraphics().drawImage(flat(Color.RED, 30, 30), 100 + 12 * i, 60, null);
                    return frame;
                }))
                .isCloseTo(truth(12, 0), withinPercentage(20));
    }

    @Test
    void framesOfAnySizeAreTakenAndThoseAtOneTimeAreNotCompared() {
        AggregateFunction.State state = new Motion().start();
        assertThat(state.result()).isNull();
        int[][] sizes = {{1, 1}, {5000, 3}, {40, 30}, {9, 9}, {8, 900}, {300, 200}};
        for (int i = 0; i < sizes.length; i++) {
            state.add(new Object[] {made(flat(Color.RED, sizes[i][0], sizes[i][1])), Instant.ofEpochSecond(i)});
            assertThat(state.result()).isEqualTo(0.0);
        }
        for (int x : new int[] {0, 10}) {
            state.add(new Object[] {made(view(scene(3, 700, 500), x, 0)), Instant.ofEpochSecond(9)});
            assertThat(state.result()).isEqualTo(0.0);
        }
    }

    private static double truth(int across, int down) {
        return Math.hypot(across, down) * 10 / WIDTH;
    }

    private static double speed(Toolbox toolbox, int count, IntFunction<BufferedImage> frame) {
        List<Encoded> frames =
                IntStream.range(0, count).mapToObj(frame).map(Pictures::made).toList();
        AggregateFunction.State state =
                new Motion().under(Pictures.with(toolbox)).start();
        for (int i = 0; i < count; i++) {
            state.add(new Object[] {frames.get(i), Instant.ofEpochMilli(100L * i)});
        }
        return (Double) Objects.requireNonNull(state.result());
    }

    private static BufferedImage view(BufferedImage background, int x, int y) {
        return Pictures.redraw(
                background.getSubimage(x, y, WIDTH, HEIGHT), BufferedImage.TYPE_3BYTE_BGR, WIDTH, HEIGHT);
    }

    private static void draw(BufferedImage frame, Consumer<Graphics2D> object, int x, int y) {
        Graphics2D pen = frame.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        pen.translate(x, y);
        pen.setColor(Color.WHITE);
        object.accept(pen);
    }

    private static BufferedImage chequered() {
        BufferedImage image = flat(Color.GRAY, WIDTH, HEIGHT);
        Graphics2D pen = image.createGraphics();
        pen.setColor(Color.DARK_GRAY);
        for (int y = 0; y < HEIGHT; y += 10) {
            for (int x = y % 20; x < WIDTH; x += 20) {
                pen.fillRect(x, y, 10, 10);
            }
        }
        return image;
    }

    private interface Light {
        double level(double x, double level);
    }

    /** The frame under another light, with a sensor's noise. */
    private static BufferedImage lit(BufferedImage frame, Light light, int seed) {
        Random random = new Random(seed);
        byte[] samples = Pictures.samples(frame);
        for (int i = 0; i < samples.length; i++) {
            double level = light.level(i / 3 % WIDTH, samples[i] & 0xFF) + random.nextInt(13) - 6;
            samples[i] = (byte) Math.max(0, Math.min(255, Math.round(level)));
        }
        return frame;
    }
}
