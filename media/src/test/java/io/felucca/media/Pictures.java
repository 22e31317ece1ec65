package io.felucca.media;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.media.decode.Pixels;
import io.felucca.media.image.Images;
import io.felucca.media.opencv.Mats;
import io.felucca.spi.Environment;
import io.felucca.spi.Routine;
import io.felucca.spi.ScalarFunction;
import io.felucca.spi.Toolbox;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Random;
import javax.imageio.ImageIO;
import org.opencv.core.MatOfByte;
import org.opencv.imgcodecs.Imgcodecs;

/** Makes pictures, and calls the plug-in on them as the engine does. */
final class Pictures {
    static final Environment ENVIRONMENT = new Limits(64 << 20, 100_000_000);

    static Environment with(Toolbox toolbox) {
        return new Limits(ENVIRONMENT.maxValueBytes(), ENVIRONMENT.maxImagePixels(), toolbox);
    }

    record Limits(long maxValueBytes, long maxImagePixels, Toolbox toolbox) implements Environment {
        Limits(long maxValueBytes, long maxImagePixels) {
            this(maxValueBytes, maxImagePixels, Toolbox.ACCURATE);
        }

        @Override
        public Path resolve(String path) {
            return Path.of(path);
        }
    }

    private Pictures() {}

    /** Coloured shapes, the same for the same seed. */
    static BufferedImage scene(int seed, int width, int height) {
        Random random = new Random(seed * 7919L);
        BufferedImage image = flat(new Color(random.nextInt(1 << 24)), width, height);
        Graphics2D pen = image.createGraphics();
        for (int i = 0; i < 25; i++) {
            pen.setColor(new Color(random.nextInt(1 << 24)));
            int x = random.nextInt(width) - width / 8;
            int y = random.nextInt(height) - height / 8;
            if (random.nextBoolean()) {
                pen.fillOval(x, y, random.nextInt(width / 2), random.nextInt(height / 2));
            } else {
                pen.fillRect(x, y, random.nextInt(width / 2), random.nextInt(height / 2));
            }
        }
        return image;
    }

    /** Random greys, which change smoothly over about this many pixels. */
    static BufferedImage noise(int seed, int width, int height, int grain) {
        BufferedImage coarse = new BufferedImage(width / grain, height / grain, BufferedImage.TYPE_INT_RGB);
        int[] greys = new Random(seed)
                .ints((long) coarse.getWidth() * coarse.getHeight(), 20, 200)
                .map(level -> level * 0x010101)
                .toArray();
        coarse.setRGB(0, 0, coarse.getWidth(), coarse.getHeight(), greys, 0, coarse.getWidth());
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
        pen.drawImage(coarse, 0, 0, width, height, null);
        return image;
    }

    /** An image with no file, as a video's frame is. */
    static Encoded made(BufferedImage image) {
        BufferedImage copy = redraw(image, BufferedImage.TYPE_3BYTE_BGR, image.getWidth(), image.getHeight());
        return Images.of(Pixels.ofBgr(copy.getWidth(), copy.getHeight(), samples(copy)));
    }

    static byte[] samples(BufferedImage image) {
        return ((DataBufferByte) image.getRaster().getDataBuffer()).getData();
    }

    static BufferedImage flat(Color colour, int width, int height) {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.setColor(colour);
        pen.fillRect(0, 0, width, height);
        return image;
    }

    static BufferedImage redraw(BufferedImage source, int type, int width, int height) {
        BufferedImage image = new BufferedImage(width, height, type);
        image.createGraphics().drawImage(source, 0, 0, width, height, null);
        return image;
    }

    /** OpenCV writes the formats that the JDK cannot. */
    static byte[] encode(BufferedImage image, String format) {
        try {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            if (ImageIO.write(image, format, out)) {
                return out.toByteArray();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try (Mats mats = new Mats()) {
            byte[] png = encode(image, "png");
            MatOfByte out = new MatOfByte();
            Imgcodecs.imencode(
                    "." + format,
                    mats.keep(Imgcodecs.imdecode(mats.of(1, png.length, 1, png), Imgcodecs.IMREAD_UNCHANGED)),
                    out);
            return Mats.bytes(mats.keep(out));
        }
    }

    static Encoded checked(byte[] bytes) {
        Encoded value = new Encoded(Bytes.wrap(bytes));
        new ImageType().check(value, ENVIRONMENT);
        return value;
    }

    static Encoded png(BufferedImage image) {
        return checked(encode(image, "png"));
    }

    static double similarity(Encoded a, Encoded b) {
        return (Double) call("SIMILARITY", a, b);
    }

    static Object call(String name, Object... arguments) {
        return call(ENVIRONMENT, name, arguments);
    }

    static Object call(Environment environment, String name, Object... arguments) {
        return ((ScalarFunction) function(name, arguments.length)).call(arguments, environment);
    }

    static Routine function(String name, int parameters) {
        return ImageFunctions.ALL.stream()
                .filter(function ->
                        function.name().equals(name) && function.parameters().size() == parameters)
                .findFirst()
                .orElseThrow();
    }
}
