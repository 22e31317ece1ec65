package io.felucca.media.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.felucca.api.Bytes;
import io.felucca.api.FeluccaException;
import io.felucca.media.decode.Pixels;
import io.felucca.media.onnx.OnnxFile;
import io.felucca.media.onnx.OnnxWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small networks, whose outputs are known. Detectors take 64 x 64 pixels, and are given 640 x 320. */
class OnnxModelTest {
    private static final Pixels ORANGE = flat(640, 320, 255, 102, 0);

    /** What every detector here sees, in the picture's pixels. */
    private static final List<String> TWO_BOXES = List.of("80 80 160 80 0.90 1", "320 160 160 120 0.60 0");

    private static final class Output {
        private final float[] values;
        private final int[] shape;

        Output(float[] values, int... shape) {
            this.values = values;
            this.shape = shape;
        }
    }

    @Test
    void rowsOfCorners() {
        assertThat(boxes(model(detector(rows(6, 8, 16, 24, 32, .9, 1, 32, 32, 48, 56, .6, 0, 0, 0, 9, 9, .1, 0)))))
                .isEqualTo(TWO_BOXES);
    }

    @Test
    void oneRowInFractions() {
        assertThat(boxes(model(detector(rows(6, .125, .25, .375, .5, .9, 1))))).containsExactly(TWO_BOXES.get(0));
    }

    @Test
    void yolov5MultipliesObjectnessAndSuppressesOverlaps() {
        Output output = rows(7, 17, 24, 16, 16, .8, 0, .9, 16, 24, 16, 16, 1, .1, .9, 40, 44, 16, 24, .8, .75, .1);
        assertThat(boxes(model(detector(output)))).isEqualTo(TWO_BOXES);
        assertThat(boxes(model(detector(output), "overlap=1"))).hasSize(3);
        assertThat(boxes(model(detector(output), "threshold=0.7"))).hasSize(1);
    }

    @Test
    void yolov5WithOneClassIsToldFromRows() {
        assertThat(boxes(model(detector(rows(6, 16, 24, 16, 16, .9, 1, 40, 44, 16, 24, .6, 1)))))
                .containsExactly("80 80 160 80 0.90 0", "320 160 160 120 0.60 0");
    }

    @ParameterizedTest
    @CsvSource({"3", "6", "7", "84", "500"})
    void yolov8HasAColumnForEachBox(int count) {
        double[][] boxes = {{16, 24, 16, 16, .1, .9}, {40, 44, 16, 24, .6, .2}, {41, 44, 16, 24, .5, 0}};
        float[] values = new float[6 * count];
        for (int i = 0; i < 18; i++) {
            values[i % 6 * count + i / 6] = (float) boxes[i / 6][i % 6];
        }
        assertThat(boxes(model(detector(new Output(values, 1, 6, count))))).isEqualTo(TWO_BOXES);
    }

    @Test
    void boxesOfDifferentClassesMayOverlap() {
        assertThat(boxes(model(detector(rows(6, 8, 16, 24, 32, .9, 1, 8, 16, 24, 32, .8, 0)), "labels=cat, dog")))
                .containsExactly("80 80 160 80 0.90 dog", "80 80 160 80 0.80 cat");
    }

    @Test
    void ssdScoresThatSumToOneHaveABackground() {
        byte[] file = detector(
                rows(3, .05, .05, .9, .4, .6, 0, .99, .01, 0),
                rows(4, .125, .25, .375, .5, .5, .5, .75, .875, 0, 0, 1, 1));
        assertThat(boxes(model(file, "labels=0,1"))).isEqualTo(TWO_BOXES);
        assertThat(boxes(model(file, "labels=nothing,0,1"))).isEqualTo(TWO_BOXES);
        assertThat(boxes(model(file, "background=false"))).hasSize(3);
    }

    @Test
    void boxesClassesAndScores() {
        byte[] file = detector(
                rows(4, 16, 8, 32, 24, 32, 32, 56, 48),
                new Output(new float[] {1, 0}, 1, 2),
                new Output(new float[] {.9f, .6f}, 1, 2));
        assertThat(boxes(model(file, "box=yxyx"))).isEqualTo(TWO_BOXES);
    }

    @Test
    void caffesRows() {
        assertThat(boxes(model(detector(rows(7, 0, 1, .9, .125, .25, .375, .5, 0, 0, .6, .5, .5, .75, .875)))))
                .isEqualTo(TWO_BOXES);
    }

    @Test
    void labelsComeFromUltralyticsMetadata() {
        String names = "{0: 'cat', 1: \"dog's bowl\"}";
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.writeBytes(detector(rows(6, 8, 16, 24, 32, .9, 1)));
        file.writeBytes(new byte[] {
            14 << 3 | 2, (byte) (9 + names.length()), 10, 5, 'n', 'a', 'm', 'e', 's', 18, (byte) names.length()
        });
        file.writeBytes(names.getBytes(StandardCharsets.UTF_8));
        assertThat(boxes(model(file.toByteArray()))).containsExactly("80 80 160 80 0.90 dog's bowl");
    }

    @ParameterizedTest
    @CsvSource({"letterbox, 80 0 160 160 0.90 1", "crop, 200 80 80 80 0.90 1"})
    void boxesGoBackThroughTheResizing(String resize, String box) {
        assertThat(boxes(model(detector(rows(6, 8, 16, 24, 32, .9, 1)), "resize=" + resize)))
                .containsExactly(box);
    }

    @Test
    void samplesAreScaledAndOrdered() {
        byte[] file = means(1, 3, 8, 8);
        assertMeans(model(file), 1, .4f, 0);
        assertMeans(model(file, "channels=bgr", "scale=1"), 0, 102, 255);
        assertMeans(model(file, "scale=1/255", "mean=0.5, 0.4, 0", "std=0.25"), 2, 0, 0);
        assertMeans(model(file, "scale=1", "resize=letterbox"), (255 + 114) / 2f, (102 + 114) / 2f, 57);
        assertThat(model(file).detects()).isFalse();
    }

    @Test
    void inputsMayBeGreyOpenOrChannelsLast() {
        assertMeans(model(means(1, 1, 8, 8), "scale=1"), 136);
        assertMeans(model(means(0, 3, 0, 0), "size=12x6"), 1, .4f, 0);
        OnnxWriter net = new OnnxWriter();
        net.output(net.node("Flatten", net.input("image", 1, 1, 2, 3)), 1, 6);
        assertMeans(model(net.bytes()), 1, .4f, 0, 1, .4f, 0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            size=32         | size must be over 0, and agree
            size=big        | size must be a number
            mean=1,2        | mean must be a number, or 3
            std=0           | std must be over 0
            scale=1/0       | scale must be a number
            channels=gray   | channels must be one of rgb, bgr
            threshold=2     | threshold must be a number from 0 to 1
            layout=ssd      | do not fit that layout
            labels=a,b,c,d  | a name for each of the 2 classes
            output=logits   | among the network's outputs""")
    void badOptionsAreNamed(String option, String message) {
        byte[] file = detector(rows(7, 16, 24, 16, 16, 1, .1, .9, 40, 44, 16, 24, .8, .75, .1));
        assertThatThrownBy(() -> model(file, option)).hasMessageContaining(message);
    }

    @Test
    void unsuitableNetworksAreRefused() {
        assertThatThrownBy(() -> model(means(1, 3, 0, 0))).hasMessageContaining("any size");
        assertThatThrownBy(() -> model(means(1, 3, 50_000, 8))).hasMessageContaining("over the limit");
        assertThatThrownBy(() -> model(means(1, 5, 8, 8))).hasMessageContaining("takes one picture");
        OnnxWriter net = new OnnxWriter();
        net.output(net.node("Add", net.input("image", 1, 3, 8, 8), net.constant(new float[2], 1, 3, 8, 8)));
        assertThatThrownBy(() -> model(net.bytes())).hasMessageContaining("as many numbers as its shape");
    }

    @Test
    void damagedFilesAreReadOrRefused() {
        byte[] whole = detector(rows(6, 8, 16, 24, 32, .9, 1));
        Random random = new Random(1);
        int refused = 0;
        for (int i = 0; i < 3000; i++) {
            byte[] file = Arrays.copyOf(whole, i < whole.length ? i + 1 : whole.length);
            file[random.nextInt(file.length)] = (byte) random.nextInt();
            try {
                OnnxFile.read(file);
            } catch (FeluccaException e) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(1000);
    }

    @Test
    void aNetworkThatWouldCrashOpenCvIsAnError() {
        OnnxWriter net = new OnnxWriter();
        String weights = net.constant(new float[3], 1, 3, 1, 1);
        net.output(net.node(
                "Conv", Map.of("kernel_shape", List.of(1, 1), "group", 0), net.input("image", 1, 3, 8, 8), weights));
        assertThatThrownBy(() -> new OnnxFormat().load(Bytes.wrap(net.bytes()), Map.of()))
                .isInstanceOf(FeluccaException.class)
                .hasMessageContaining("OpenCV");
    }

    @Test
    void aNetworkThatWouldFillTheMemoryIsAnError() {
        OnnxWriter net = new OnnxWriter();
        String large = net.node("Tile", net.input("image", 1, 3, 64, 64), net.integers(1, 1, 250, 250));
        net.output(net.node("GlobalAveragePool", large));
        assertThatThrownBy(() -> new OnnxFormat().load(Bytes.wrap(net.bytes()), Map.of()))
                .hasMessageContaining("MB for one picture");
    }

    @Test
    void aModelTravelsWithAPlan() throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(model(means(1, 3, 8, 8), "scale=1"));
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            assertMeans((OnnxModel) in.readObject(), 255, 102, 0);
        }
    }

    private static void assertMeans(OnnxModel model, float... means) {
        assertThat(model.embed(ORANGE)).containsExactly(means, within(0.01f));
    }

    private static OnnxModel model(byte[] file, String... options) {
        Map<String, String> given = new HashMap<>();
        Arrays.stream(options).map(option -> option.split("=", 2)).forEach(pair -> given.put(pair[0], pair[1]));
        return new OnnxModel(Bytes.wrap(file), given, (bytes, shape) -> {});
    }

    private static List<String> boxes(OnnxModel model) {
        return model.detect(ORANGE).stream()
                .map(found -> String.format(
                        Locale.ROOT,
                        "%.0f %.0f %.0f %.0f %.2f %s",
                        found.box().x(),
                        found.box().y(),
                        found.box().width(),
                        found.box().height(),
                        found.box().score(),
                        found.label()))
                .toList();
    }

    private static Output rows(int width, double... numbers) {
        float[] values = new float[numbers.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) numbers[i];
        }
        return new Output(values, 1, values.length / width, width);
    }

    /** Gives these outputs for any picture. */
    private static byte[] detector(Output... outputs) {
        OnnxWriter net = new OnnxWriter();
        String means = net.node("GlobalAveragePool", net.input("image", 1, 3, 64, 64));
        for (Output output : outputs) {
            int size = output.values.length;
            String planted = net.node(
                    "Conv",
                    Map.of("kernel_shape", List.of(1, 1)),
                    means,
                    net.constant(new float[3 * size], size, 3, 1, 1),
                    net.constant(output.values, size));
            long[] shape = Arrays.stream(output.shape).asLongStream().toArray();
            net.output(net.node("Reshape", planted, net.integers(shape)), output.shape);
        }
        return net.bytes();
    }

    /** Gives the mean of each channel. */
    private static byte[] means(int... shape) {
        OnnxWriter net = new OnnxWriter();
        net.output(net.node("GlobalAveragePool", net.input("image", shape)), 1, shape[1], 1, 1);
        return net.bytes();
    }

    private static Pixels flat(int width, int height, int red, int green, int blue) {
        byte[] samples = new byte[width * height * 3];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = (byte) (i % 3 == 0 ? blue : i % 3 == 1 ? green : red);
        }
        return Pixels.ofBgr(width, height, samples);
    }
}
