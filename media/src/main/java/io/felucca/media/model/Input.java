package io.felucca.media.model;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.media.decode.Pixels;
import io.felucca.media.detect.Box;
import io.felucca.media.onnx.OnnxFile;
import io.felucca.media.opencv.Mats;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.opencv.core.Core;
import org.opencv.core.CvType;
import org.opencv.core.Mat;
import org.opencv.core.Scalar;
import org.opencv.core.Size;
import org.opencv.imgproc.Imgproc;

/** How a picture becomes a network's input: it is resized, and each sample becomes (sample * scale - mean) / std. */
final class Input {
    private static final Pattern SIZE = Pattern.compile("\\s*(\\d{1,9})\\s*(?:[xX,]\\s*(\\d{1,9})\\s*)?");
    private static final long LONGEST_SIDE = 4096;

    /** The grey that YOLO's networks are trained with. */
    private static final int BORDER = 114;

    enum Resize {
        STRETCH,
        LETTERBOX,
        CROP
    }

    private final int width;
    private final int height;
    private final int channels;
    private final boolean channelsLast;
    private final boolean redFirst;
    private final Resize resize;

    /** For each of the network's channels, the number that stands for each sample. */
    private final float[][] levels;

    Input(OnnxFile file, ModelOptions options) {
        List<Long> shape = file.inputShape().isEmpty() ? List.of(0L, 0L, 0L, 0L) : file.inputShape();
        channelsLast = shape.size() == 4
                && shape.get(1) != 3
                && (shape.get(3) == 3 || (shape.get(3) == 1 && shape.get(1) != 1));
        long depth = shape.size() != 4 || shape.get(0) > 1 ? -1 : shape.get(channelsLast ? 3 : 1);
        if (depth != 0 && depth != 1 && depth != 3) {
            throw new FeluccaException(
                    SqlState.UNSUPPORTED,
                    "the network's input has the shape " + shape + ", and a model takes one picture: [1, 3, height,"
                            + " width] or [1, height, width, 3], with 1 for the 3 if it is grey");
        }
        List<String> orders =
                depth == 1 ? List.of("gray") : depth == 3 ? List.of("rgb", "bgr") : List.of("rgb", "bgr", "gray");
        String order = options.word("channels", orders).orElse(orders.get(0));
        channels = order.equals("gray") ? 1 : 3;
        redFirst = order.equals("rgb");
        width = side(shape.get(channelsLast ? 2 : 3), options, 1);
        height = side(shape.get(channelsLast ? 1 : 2), options, 2);
        resize = options.choice("resize", Resize.class).orElse(Resize.STRETCH);
        levels = levels(options, channels, file.takesBytes() ? 1 : 1 / 255.0);
    }

    private static int side(long declared, ModelOptions options, int group) {
        long side = declared;
        if (options.has("size")) {
            Matcher size = SIZE.matcher(options.given().getOrDefault("size", ""));
            if (!size.matches()) {
                throw options.bad("size", "a number, or a width and height such as '640x480'");
            }
            side = Long.parseLong(size.group(size.group(group) == null ? 1 : group));
            if (side == 0 || (declared != 0 && side != declared)) {
                throw options.bad("size", "over 0, and agree with the network's input where that is fixed");
            }
        } else if (declared == 0) {
            throw new FeluccaException(
                    SqlState.BAD_OPTION,
                    "the network takes pictures of any size. Choose one, as in WITH (size = '640x480').");
        }
        if (side > LONGEST_SIDE) {
            throw new FeluccaException(
                    SqlState.OVER_LIMIT,
                    "the network's input has a side of " + side + " pixels, over the limit of " + LONGEST_SIDE);
        }
        return (int) side;
    }

    private static float[][] levels(ModelOptions options, int channels, double standardScale) {
        double[] scale = options.perChannel("scale", channels, standardScale);
        double[] mean = options.perChannel("mean", channels, 0);
        double[] std = options.perChannel("std", channels, 1);
        if (Arrays.stream(std).anyMatch(value -> value <= 0)) {
            throw options.bad("std", "over 0");
        }
        float[][] levels = new float[channels][256];
        for (int channel = 0; channel < channels; channel++) {
            for (int sample = 0; sample < 256; sample++) {
                levels[channel][sample] = (float) ((sample * scale[channel] - mean[channel]) / std[channel]);
            }
        }
        return levels;
    }

    int width() {
        return width;
    }

    int height() {
        return height;
    }

    int[] shape() {
        return channelsLast ? new int[] {1, height, width, channels} : new int[] {1, channels, height, width};
    }

    Mat of(Pixels picture, Mats mats) {
        byte[] samples = Mats.bytes(resized(channels == 1 ? picture.grey(mats) : picture.colour(mats), mats));
        float[] numbers = new float[samples.length];
        int area = width * height;
        for (int channel = 0; channel < channels; channel++) {
            float[] level = levels[channel];
            int from = redFirst ? 2 - channel : channel;
            int to = channelsLast ? channel : channel * area;
            int step = channelsLast ? channels : 1;
            for (; from < samples.length; from += channels, to += step) {
                numbers[to] = level[samples[from] & 0xFF];
            }
        }
        return tensor(numbers, shape(), mats);
    }

    static Mat tensor(float[] numbers, int[] shape, Mats mats) {
        Mat flat = mats.keep(new Mat(1, numbers.length, CvType.CV_32F));
        flat.put(0, 0, numbers);
        return mats.keep(flat.reshape(1, shape));
    }

    private Mat resized(Mat picture, Mats mats) {
        Placement place = place(picture.cols(), picture.rows());
        Mat part =
                mats.keep(picture.submat(place.down.start, place.down.end(), place.across.start, place.across.end()));
        Mat result = mats.empty();
        boolean shrinks = place.across.scale() < 1 && place.down.scale() < 1;
        Size size = new Size(place.across.scaled, place.down.scaled);
        Imgproc.resize(part, result, size, 0, 0, shrinks ? Imgproc.INTER_AREA : Imgproc.INTER_LINEAR);
        if (resize != Resize.LETTERBOX) {
            return result;
        }
        Mat framed = mats.empty();
        int top = place.down.border;
        int left = place.across.border;
        Core.copyMakeBorder(
                result,
                framed,
                top,
                height - top - result.rows(),
                left,
                width - left - result.cols(),
                Core.BORDER_CONSTANT,
                Scalar.all(BORDER));
        return framed;
    }

    /** Takes a box from the pixels of the input to those of the picture that it was made of. */
    Box inPicture(Box box, Pixels picture) {
        Placement place = place(picture.width(), picture.height());
        return new Box(
                place.across.back(box.x()),
                place.down.back(box.y()),
                box.width() / place.across.scale(),
                box.height() / place.down.scale(),
                box.score());
    }

    private Placement place(int across, int down) {
        double wide = (double) width / across;
        double tall = (double) height / down;
        double both = resize == Resize.CROP ? Math.max(wide, tall) : Math.min(wide, tall);
        return resize == Resize.STRETCH
                ? new Placement(Axis.of(across, width, wide), Axis.of(down, height, tall))
                : new Placement(Axis.of(across, width, both), Axis.of(down, height, both));
    }

    private record Placement(Axis across, Axis down) {}

    /** The picture's pixels from {@code start} for {@code length} become {@code scaled} that follow a border. */
    private record Axis(int start, int length, int border, int scaled) {
        static Axis of(int picture, int input, double scale) {
            int length = (int) Math.max(1, Math.min(picture, Math.round(input / scale)));
            int scaled = (int) Math.max(1, Math.min(input, Math.round(picture * scale)));
            return new Axis((picture - length) / 2, length, (input - scaled) / 2, scaled);
        }

        int end() {
            return start + length;
        }

        double scale() {
            return (double) scaled / length;
        }

        double back(double position) {
            return start + (position - border) / scale();
        }
    }
}
