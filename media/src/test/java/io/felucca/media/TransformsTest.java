package io.felucca.media;

import static io.felucca.media.Pictures.call;
import static io.felucca.media.Pictures.checked;
import static io.felucca.media.Pictures.encode;
import static io.felucca.media.Pictures.flat;
import static io.felucca.media.Pictures.made;
import static io.felucca.media.Pictures.noise;
import static io.felucca.media.Pictures.png;
import static io.felucca.media.Pictures.scene;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.media.decode.Pixels;
import io.felucca.media.image.Images;
import io.felucca.spi.AggregateFunction;
import io.felucca.spi.Environment;
import io.felucca.value.Footprint;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

/** Each result is read back from its bytes by the JDK. */
class TransformsTest {
    private static final BufferedImage SCENE = scene(1, 120, 80);
    private static final Encoded IMAGE = png(SCENE);
    private static final Environment SMALL = new Pictures.Limits(64 << 20, 10_000);

    @Test
    void aMadeImageEqualsItsBytesAndLosesNothing() {
        for (BufferedImage picture : List.of(SCENE, noise(1, 700, 300, 1), flat(Color.RED, 1, 1))) {
            Encoded made = made(picture);
            Encoded stored = checked(made.bytes().array());
            assertThat(colours(read(made))).isEqualTo(colours(picture));
            assertThat(made).isEqualTo(stored).hasSameHashCodeAs(stored).isEqualTo(made(picture));
            assertThat(stored).isEqualTo(made);
            assertThat(made).isNotEqualTo(made(scene(2, 120, 80)));
            assertThat(Objects.requireNonNull(made.deferred()).lengthAtMost())
                    .isGreaterThan(made.bytes().length());
            assertThat(Pictures.similarity(made, stored)).isEqualTo(1);
        }
        assertThat(made(flat(Color.RED, 2, 3))).isNotEqualTo(made(flat(Color.RED, 3, 2)));
    }

    @Test
    void aResultCountsAsItsPixelsOrItsSourceWhicheverIsSmaller() {
        Encoded photo = checked(encode(scene(1, 800, 600), "jpg"));
        assertThat(Footprint.of(made(SCENE))).isBetween(120 * 80 * 3L, 120 * 80 * 3L + 100);
        assertThat(Footprint.of(call("RESIZE", photo, 8L, 6L))).isLessThan(300);
        assertThat(Footprint.of(call("GRAY", photo))).isBetween(Footprint.of(photo), 800 * 600 * 3L / 10);
    }

    @Test
    void resizeAveragesAndCanKeepTheShape() {
        BufferedImage stripes = flat(Color.BLACK, 40, 4);
        for (int i = 0; i < 160; i += 4) {
            stripes.setRGB(i % 40, i / 40, 0xC8C8C8);
        }
        assertThat(colours(read(call("RESIZE", png(stripes), 10L, 9L))))
                .hasSize(90)
                .containsOnly(0xFF323232);
        assertThat(read(call("RESIZE", IMAGE, 30L)).getHeight()).isEqualTo(20);
    }

    @Test
    void cropKeepsThePartThatIsInside() {
        assertThat(colours(read(call("CROP", IMAGE, 10L, 20L, 30L, 40L))))
                .isEqualTo(colours(SCENE.getSubimage(10, 20, 30, 40)));
        assertThat(colours(read(call("CROP", IMAGE, -5L, 70L, 15L, (long) Integer.MAX_VALUE))))
                .isEqualTo(colours(SCENE.getSubimage(0, 70, 10, 10)));
    }

    @Test
    void grayIsLumaAndLeavesGreyAlone() {
        assertThat(colours(read(call("GRAY", png(flat(Color.RED, 2, 2)))))).containsOnly(0xFF4C4C4C);
        BufferedImage deep = new BufferedImage(1, 1, BufferedImage.TYPE_USHORT_GRAY);
        deep.getRaster().setSample(0, 0, 0, 0x8080);
        assertThat(colours(read(call("GRAY", png(deep))))).containsOnly(0xFF808080);
    }

    @Test
    void blurSpreadsAnEdgeByItsRadius() {
        BufferedImage edge = flat(Color.BLACK, 600, 20);
        edge.createGraphics().drawImage(flat(Color.WHITE, 300, 20), 300, 0, null);
        for (int radius : new int[] {5, 40}) {
            BufferedImage blurred = read(call("BLUR", png(edge), (double) radius));
            assertThat(blurred.getRGB(300 + radius, 10) & 0xFF).isCloseTo(217, within(6));
        }
        assertThat(read(call("BLUR", png(edge))).getRGB(303, 10) & 0xFF).isBetween(150, 220);
        assertThat(colours(read(call("BLUR", IMAGE, 0.0)))).isEqualTo(colours(SCENE));
        assertThat(read(call("BLUR", IMAGE, 1e300)).getWidth()).isEqualTo(120);
        assertThat(colours(read(call("BLUR", IMAGE, Double.MIN_VALUE)))).isEqualTo(colours(SCENE));
    }

    @Test
    void overlayClipsAndBlendsEvenAfterAResize() {
        BufferedImage logo = new BufferedImage(2, 1, BufferedImage.TYPE_INT_ARGB);
        logo.setRGB(0, 0, 2, 1, new int[] {0x80FF0000, 0x0000FF00}, 0, 2);
        Encoded blue = png(flat(Color.BLUE, 3, 1));
        assertThat(colours(read(call("OVERLAY_IMAGE", blue, png(logo), 1L, 0L))))
                .containsExactly(0xFF0000FF, 0xFF80007F, 0xFF0000FF);
        assertThat(colours(read(call("OVERLAY_IMAGE", blue, call("RESIZE", png(logo), 1L, 1L), 0L, 0L))))
                .containsExactly(0xFF4000BF, 0xFF0000FF, 0xFF0000FF);
        assertThat(colours(read(call("OVERLAY_IMAGE", blue, IMAGE, -118L, -79L))))
                .containsExactly(SCENE.getRGB(118, 79), SCENE.getRGB(119, 79), 0xFF0000FF);
        for (long far : new long[] {Integer.MIN_VALUE, 3, Integer.MAX_VALUE}) {
            assertThat(colours(read(call("OVERLAY_IMAGE", blue, IMAGE, far, 0L))))
                    .containsOnly(0xFF0000FF);
        }
        assertThat(colours(read(call("CROP", png(logo), 0L, 0L, 1L, 1L)))).containsExactly(0x80FF0000);
    }

    @Test
    void aMosaicFillsAGridInOrderAndShrinksWhenLarge() {
        List<Encoded> tiles =
                List.of(png(flat(Color.RED, 3, 1)), png(flat(Color.GREEN, 1, 1)), png(flat(Color.BLUE, 3, 1)));
        int r = 0xFFFF0000;
        int b = 0xFF0000FF;
        int k = 0xFF000000;
        assertThat(colours(read(mosaic(Pictures.ENVIRONMENT, tiles))))
                .containsExactly(r, r, r, k, 0xFF00FF00, k, b, b, b, k, k, k);
        Encoded large = mosaic(Pictures.ENVIRONMENT, Collections.nCopies(9, made(flat(Color.RED, 1600, 900))));
        Pixels pixels = Images.pixels(large);
        assertThat(pixels.width()).isBetween(3830, 3840);
        assertThat(pixels.height()).isBetween(2150, 2160);
    }

    @Test
    void badArgumentsAndSizesOverTheLimitAreRefused() {
        assertFails(SqlState.BAD_OPTION, () -> call("RESIZE", IMAGE, 0L, 5L));
        assertFails(SqlState.BAD_OPTION, () -> call("CROP", IMAGE, 0L, 0L, 5L, -1L));
        assertFails(SqlState.BAD_OPTION, () -> call("CROP", IMAGE, 120L, 0L, 5L, 5L));
        assertFails(SqlState.BAD_OPTION, () -> call("BLUR", IMAGE, Double.NaN));
        assertFails(SqlState.OVER_LIMIT, () -> call("RESIZE", IMAGE, (long) Integer.MAX_VALUE));
        assertFails(SqlState.OVER_LIMIT, () -> call("RESIZE", IMAGE, 90_000_000L, 1L));
        assertFails(SqlState.OVER_LIMIT, () -> call(SMALL, "RESIZE", IMAGE, 101L, 100L));
        assertFails(SqlState.OVER_LIMIT, () -> call(SMALL, "GRAY", png(flat(Color.RED, 101, 100))));
        assertFails(SqlState.OVER_LIMIT, () -> mosaic(SMALL, List.of(IMAGE, IMAGE)));
        assertFails(SqlState.BAD_DATA, () -> call("GRAY", new Encoded(Bytes.wrap(new byte[3]))));
    }

    private static void assertFails(SqlState state, Runnable action) {
        assertThatExceptionOfType(FeluccaException.class)
                .isThrownBy(action::run)
                .satisfies(e -> assertThat(e.state()).isEqualTo(state));
    }

    private static Encoded mosaic(Environment environment, List<Encoded> images) {
        AggregateFunction.State state = ((AggregateFunction) Pictures.function("MOSAIC", 1))
                .under(environment)
                .start();
        images.forEach(image -> state.add(new Object[] {image}));
        return (Encoded) Objects.requireNonNull(state.result());
    }

    private static BufferedImage read(Object image) {
        try {
            return ImageIO.read(
                    new ByteArrayInputStream(((Encoded) image).bytes().array()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int[] colours(BufferedImage image) {
        return image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
    }
}
