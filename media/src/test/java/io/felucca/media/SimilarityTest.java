package io.felucca.media;

import static io.felucca.media.Pictures.ENVIRONMENT;
import static io.felucca.media.Pictures.call;
import static io.felucca.media.Pictures.checked;
import static io.felucca.media.Pictures.encode;
import static io.felucca.media.Pictures.flat;
import static io.felucca.media.Pictures.png;
import static io.felucca.media.Pictures.redraw;
import static io.felucca.media.Pictures.scene;
import static io.felucca.media.Pictures.similarity;
import static java.awt.image.BufferedImage.TYPE_BYTE_GRAY;
import static java.awt.image.BufferedImage.TYPE_INT_RGB;
import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Encoded;
import io.felucca.api.Vectors;
import io.felucca.spi.Embedding;
import io.felucca.spi.ScalarFunction;
import io.felucca.spi.Toolbox;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.awt.image.RescaleOp;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SimilarityTest {
    private static final List<BufferedImage> SCENES =
            IntStream.range(0, 30).mapToObj(seed -> scene(seed, 200, 160)).toList();
    private static final List<Encoded> ORIGINALS =
            SCENES.stream().map(Pictures::png).toList();

    private static final Map<String, UnaryOperator<BufferedImage>> ALTERATIONS = Map.of(
            "halved", image -> redraw(image, TYPE_INT_RGB, 100, 80),
            "stretched", image -> redraw(image, TYPE_INT_RGB, 500, 200),
            "brightened", image -> new RescaleOp(1.1f, 25, null).filter(image, null),
            "darkened", image -> new RescaleOp(0.7f, 0, null).filter(image, null),
            "cropped left", image -> image.getSubimage(20, 0, 180, 160),
            "cropped below", image -> image.getSubimage(0, 0, 200, 144),
            "cropped at a corner", image -> image.getSubimage(0, 16, 180, 144),
            "cropped to nine tenths", image -> image.getSubimage(10, 8, 180, 144),
            "cropped all round", image -> image.getSubimage(20, 16, 160, 128),
            "grey", image -> redraw(image, TYPE_BYTE_GRAY, 200, 160));

    @Test
    void anAlteredCopyRanksItsOriginalFirst() {
        ALTERATIONS.forEach((name, alteration) -> {
            for (int i = 0; i < SCENES.size(); i++) {
                Encoded copy = checked(encode(alteration.apply(SCENES.get(i)), "jpg"));
                double score = similarity(copy, ORIGINALS.get(i));
                assertThat(score).as("scene %d %s", i, name).isGreaterThan(name.equals("grey") ? 0.7 : 0.8);
                assertThat(similarity(ORIGINALS.get(i), copy)).isEqualTo(score);
                assertThat(ORIGINALS.stream().filter(other -> similarity(copy, other) >= score))
                        .hasSize(1);
            }
        });
    }

    @Test
    void theFastToolboxAndVectorsAlsoFindMostCopies() {
        Embedding embedding = ((ScalarFunction) Pictures.function("SIMILARITY", 2))
                .embedding()
                .orElseThrow();
        List<Encoded> vectors =
                ORIGINALS.stream().map(image -> (Encoded) call("EMBED", image)).toList();
        int fast = 0;
        int nearest = 0;
        int bounded = 0;
        for (UnaryOperator<BufferedImage> alteration : ALTERATIONS.values()) {
            for (int i = 0; i < SCENES.size(); i++) {
                Encoded copy = checked(encode(alteration.apply(SCENES.get(i)), "jpg"));
                double score = similarity(copy, ORIGINALS.get(i));
                double quick = (Double) call(Pictures.with(Toolbox.FAST), "SIMILARITY", copy, ORIGINALS.get(i));
                assertThat(quick).isLessThanOrEqualTo(score);
                fast += quick > score - 0.05 ? 1 : 0;
                float[] vector = Vectors.toArray((Encoded) call("EMBED", copy));
                Encoded best = Collections.min(
                        vectors, Comparator.comparingDouble(other -> distance(vector, Vectors.toArray(other))));
                nearest += best.equals(vectors.get(i)) ? 1 : 0;
                double apart = distance(
                        Objects.requireNonNull(embedding.point(copy, ENVIRONMENT)),
                        Objects.requireNonNull(embedding.point(ORIGINALS.get(i), ENVIRONMENT)));
                bounded += embedding.usualBound(apart, ENVIRONMENT) >= score ? 1 : 0;
            }
        }
        assertThat(List.of(fast, nearest, bounded)).allMatch(count -> count >= 0.95 * 300);
    }

    private static double distance(float[] a, float[] b) {
        return Math.sqrt(IntStream.range(0, a.length)
                .mapToDouble(i -> (a[i] - b[i]) * (a[i] - b[i]))
                .sum());
    }

    @Test
    void unrelatedPicturesScoreLowInEitherOrder() {
        for (Encoded a : ORIGINALS) {
            for (Encoded b : ORIGINALS) {
                double score = similarity(a, b);
                assertThat(score)
                        .isBetween(a.equals(b) ? 1 : 0.0, a.equals(b) ? 1 : 0.5)
                        .isEqualTo(similarity(b, a));
                assertThat(Pictures.call("DISTANCE", a, b)).isEqualTo(1 - score);
            }
        }
    }

    @Test
    void twoFieldsOfNoiseAreNotAlike() {
        assertThat(similarity(png(noise(1)), png(noise(2)))).isLessThan(0.65);
    }

    @Test
    void colourCounts() {
        Encoded red = png(new RescaleOp(new float[] {1, 0, 0}, new float[3], null).filter(grey(), null));
        Encoded green = png(new RescaleOp(new float[] {0, 1, 0}, new float[3], null).filter(grey(), null));
        assertThat(similarity(red, green)).isBetween(0.5, 0.8);
    }

    @Test
    void flatPicturesDifferByTheirColourAlone() {
        Encoded black = png(flat(Color.BLACK, 30, 30));
        Encoded red = png(flat(Color.RED, 30, 30));
        assertThat(similarity(red, png(flat(Color.RED, 7, 300)))).isEqualTo(1);
        assertThat(similarity(red, png(flat(new Color(245, 5, 5), 30, 30)))).isGreaterThan(0.9);
        assertThat(similarity(red, png(flat(Color.GREEN, 30, 30)))).isLessThan(0.1);
        assertThat(similarity(black, png(flat(Color.WHITE, 30, 30)))).isLessThan(0.1);
        assertThat(similarity(black, ORIGINALS.get(0))).isLessThan(0.3);
    }

    private static BufferedImage grey() {
        return redraw(redraw(SCENES.get(0), TYPE_BYTE_GRAY, 200, 160), TYPE_INT_RGB, 200, 160);
    }

    private static BufferedImage noise(int seed) {
        BufferedImage image = new BufferedImage(100, 100, TYPE_INT_RGB);
        image.setRGB(0, 0, 100, 100, new Random(seed).ints(100 * 100).toArray(), 0, 100);
        return image;
    }
}
