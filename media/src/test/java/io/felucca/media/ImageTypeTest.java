package io.felucca.media;

import static io.felucca.media.Pictures.call;
import static io.felucca.media.Pictures.checked;
import static io.felucca.media.Pictures.encode;
import static io.felucca.media.Pictures.png;
import static io.felucca.media.Pictures.redraw;
import static io.felucca.media.Pictures.scene;
import static io.felucca.media.Pictures.similarity;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.media.input.FileFunction;
import io.felucca.media.opencv.Mats;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriter;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.opencv.core.CvType;
import org.opencv.core.MatOfByte;
import org.opencv.imgcodecs.Imgcodecs;

class ImageTypeTest {
    static final List<String> FORMATS = List.of("png", "jpg", "gif", "bmp", "tiff", "webp", "ppm");
    private static final BufferedImage SCENE = scene(1, 120, 90);

    @ParameterizedTest
    @FieldSource("FORMATS")
    void everyFormatGivesTheSamePicture(String format) {
        Encoded image = checked(encode(SCENE, format));
        assertThat(call("WIDTH", image)).isEqualTo(120L);
        assertThat(call("HEIGHT", image)).isEqualTo(90L);
        assertThat(similarity(image, png(SCENE))).isGreaterThan(0.99);
        assertThat(similarity(png(pixels(image)), png(SCENE))).isGreaterThan(0.99);
    }

    @ParameterizedTest
    @FieldSource("FORMATS")
    void onePixelIsAnImage(String format) {
        Encoded dot = checked(encode(Pictures.flat(Color.RED, 1, 1), format));
        assertThat(similarity(dot, png(Pictures.flat(Color.RED, 40, 30)))).isGreaterThan(0.99);
    }

    @ParameterizedTest
    @FieldSource("FORMATS")
    void anImageThatIsCutShortIsRefused(String format) {
        byte[] whole = encode(SCENE, format);
        for (int length : new int[] {0, 1, 9, 20, 40, whole.length / 2, whole.length * 9 / 10, whole.length - 20}) {
            assertRefused(Arrays.copyOf(whole, length), SqlState.BAD_DATA, "image");
        }
    }

    @ParameterizedTest
    @FieldSource("FORMATS")
    void damageNeverGivesAnotherKindOfFailure(String format) {
        byte[] whole = encode(SCENE, format);
        Random random = new Random(3);
        int refused = 0;
        for (int i = 0; i < 150; i++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(i % 2 == 0 ? 32 : whole.length)] ^= (byte) (1 + random.nextInt(255));
            try {
                new ImageType().check(new Encoded(Bytes.wrap(damaged)), new Pictures.Limits(1 << 20, 1 << 20));
            } catch (FeluccaException e) {
                assertThat(e.state()).isIn(SqlState.BAD_DATA, SqlState.OVER_LIMIT);
                refused++;
            }
        }
        assertThat(refused).isGreaterThanOrEqualTo(format.equals("png") ? 150 : 1);
    }

    @ParameterizedTest
    @FieldSource("FORMATS")
    void thePixelLimitIsJudgedBeforeDecoding(String format) {
        byte[] whole = encode(SCENE, format);
        Encoded undecodable = new Encoded(Bytes.wrap(Arrays.copyOf(whole, whole.length - 20)));
        assertThatExceptionOfType(FeluccaException.class)
                .isThrownBy(() -> new ImageType().check(undecodable, new Pictures.Limits(1 << 20, 120 * 90 - 1)))
                .matches(e -> e.state() == SqlState.OVER_LIMIT)
                .withMessageContaining("120 x 90");
        new ImageType().check(new Encoded(Bytes.wrap(whole)), new Pictures.Limits(1 << 20, 120 * 90));
    }

    @Test
    void aHeaderMayClaimAnySize() {
        byte[] png = encode(SCENE, "png");
        ByteBuffer.wrap(png).putInt(16, Integer.MAX_VALUE).putInt(20, Integer.MAX_VALUE);
        assertRefused(png, SqlState.OVER_LIMIT, "max_image_pixels");
        assertRefused("P5 99999999999 9 255 ".getBytes(ISO_8859_1), SqlState.OVER_LIMIT, "max_image_pixels");
        assertRefused("P5 0 9 255 ".getBytes(ISO_8859_1), SqlState.BAD_DATA, "0 x 9");
        assertRefused("<svg/>".getBytes(ISO_8859_1), SqlState.BAD_DATA, "not an image");
    }

    @Test
    void aJpegWithItsMiddleMissingIsRefused() {
        byte[] whole = encode(SCENE, "jpg");
        byte[] cut = Arrays.copyOf(whole, whole.length * 2 / 3);
        System.arraycopy(whole, whole.length - 2, cut, cut.length - 2, 2);
        assertRefused(cut, SqlState.BAD_DATA, "cut short");
    }

    @ParameterizedTest
    @ValueSource(
            ints = {
                BufferedImage.TYPE_BYTE_GRAY,
                BufferedImage.TYPE_USHORT_GRAY,
                BufferedImage.TYPE_INT_ARGB,
                BufferedImage.TYPE_USHORT_565_RGB
            })
    void theDepthOfThePixelsDoesNotMatter(int type) {
        BufferedImage grey = redraw(SCENE, BufferedImage.TYPE_BYTE_GRAY, 120, 90);
        Encoded rgb = png(redraw(grey, BufferedImage.TYPE_INT_RGB, 120, 90));
        assertThat(similarity(png(redraw(grey, type, 120, 90)), rgb)).isGreaterThan(0.99);
    }

    @ParameterizedTest
    @ValueSource(strings = {".tiff", ".png", ".ppm"})
    void readsSixteenBitsOfColour(String extension) {
        try (Mats mats = new Mats()) {
            byte[] png = encode(SCENE, "png");
            var wide = mats.keep(Imgcodecs.imdecode(mats.of(1, png.length, 1, png), Imgcodecs.IMREAD_COLOR));
            wide.convertTo(wide, CvType.CV_16UC3, 257);
            var file = new MatOfByte();
            Imgcodecs.imencode(extension, wide, file);
            assertThat(similarity(checked(Mats.bytes(mats.keep(file))), checked(png)))
                    .isEqualTo(1);
        }
    }

    @Test
    void whatIsTransparentDoesNotCount() {
        BufferedImage first = redraw(SCENE, BufferedImage.TYPE_INT_ARGB, 120, 90);
        BufferedImage second = redraw(SCENE, BufferedImage.TYPE_INT_ARGB, 120, 90);
        for (int i = 0; i < 60 * 90; i++) {
            first.setRGB(i % 60, i / 60, 0);
            second.setRGB(i % 60, i / 60, (i * 3001) & 0xFFFFFF);
        }
        assertThat(similarity(png(first), png(second))).isEqualTo(1);
        assertThat(similarity(png(first), checked(encode(second, "webp")))).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "P1 2 1 1 0",
                "P2\n# note\n2 1 9 0 9",
                "P3 2 1 1 0 0 0 1 1 1",
                "P4 2 1 \200",
                "P5 2 1 65535 \0\0\377\377"
            })
    void readsEveryKindOfPnm(String file) {
        BufferedImage image = pixels(checked(file.getBytes(ISO_8859_1)));
        assertThat(image.getRGB(0, 0, 2, 1, null, 0, 2)).containsExactly(0xFF000000, 0xFFFFFFFF);
    }

    @Test
    void aCmykJpegHasItsColours() throws IOException {
        WritableRaster inks = Raster.createInterleavedRaster(DataBuffer.TYPE_BYTE, 16, 16, 4, null);
        for (int i = 0; i < 256; i++) {
            // JPEG stores inks inverted: this is magenta and yellow.
            inks.setPixel(i % 16, i / 16, new int[] {255, 0, 0, 255});
        }
        ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (MemoryCacheImageOutputStream stream = new MemoryCacheImageOutputStream(out)) {
            writer.setOutput(stream);
            writer.write(new IIOImage(inks, null, null));
        }
        assertThat(similarity(checked(out.toByteArray()), png(Pictures.flat(Color.RED, 8, 8))))
                .isGreaterThan(0.95);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void aPhotoIsTurnedAsOpenCvTurnsIt(int orientation) {
        byte[] jpeg = encode(SCENE, "jpg");
        byte[] exif = HexFormat.of()
                .parseHex("ffe100224578696600004d4d002a000000080001011200030000000100" + "0" + orientation
                        + "000000000000");
        byte[] photo = ByteBuffer.allocate(jpeg.length + exif.length)
                .put(jpeg, 0, 2)
                .put(exif)
                .put(jpeg, 2, jpeg.length - 2)
                .array();
        Encoded image = checked(photo);
        assertThat(call("WIDTH", image)).isEqualTo(orientation < 5 ? 120L : 90L);
        try (Mats mats = new Mats()) {
            var upright = mats.keep(Imgcodecs.imdecode(mats.of(1, photo.length, 1, photo), Imgcodecs.IMREAD_COLOR));
            var file = new MatOfByte();
            Imgcodecs.imencode(".png", upright, file);
            assertThat(similarity(image, checked(Mats.bytes(mats.keep(file))))).isGreaterThan(0.99);
        }
    }

    @ParameterizedTest
    @FieldSource("FORMATS")
    void aLargeImageIsLikeItsSmallCopy(String format) {
        BufferedImage wide = redraw(SCENE, BufferedImage.TYPE_INT_RGB, 2401, 90);
        assertThat(similarity(checked(encode(wide, format)), png(SCENE))).isGreaterThan(0.98);
    }

    @Test
    void imageFileNamesTheFileThatIsWrong(@TempDir Path folder) throws IOException {
        byte[] bytes = encode(SCENE, "png");
        Path good = Files.write(folder.resolve("good.png"), bytes);
        Path bad = Files.writeString(folder.resolve("bad.png"), "hello");
        assertThat(((Encoded) call("IMAGE_FILE", good.toString())).bytes().array())
                .isEqualTo(bytes);
        assertThatExceptionOfType(FeluccaException.class)
                .isThrownBy(() -> call("IMAGE_FILE", bad.toString()))
                .withMessageContaining("bad.png: these 5 bytes are not an image");
        assertThatExceptionOfType(FeluccaException.class)
                .isThrownBy(() -> call("IMAGE_FILE", folder.resolve("gone.png").toString()))
                .withMessageContaining("gone.png: there is no such file");
        assertThatExceptionOfType(FeluccaException.class)
                .isThrownBy(() -> new FileFunction(new ImageType()).load(good, new Pictures.Limits(10, 1 << 20)))
                .withMessageContaining("max_value_size");
    }

    private static BufferedImage pixels(Encoded image) {
        return new ImageType().toJava(image, BufferedImage.class).orElseThrow();
    }

    private static void assertRefused(byte[] bytes, SqlState state, String message) {
        assertThatExceptionOfType(FeluccaException.class)
                .as("%d bytes", bytes.length)
                .isThrownBy(() -> checked(bytes))
                .withMessageContaining(message)
                .matches(e -> e.state() == state);
    }
}
