package io.felucca.media.transform;

import static io.felucca.api.Type.DOUBLE;
import static io.felucca.api.Type.INTEGER;
import static io.felucca.media.image.Images.TYPE;

import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.media.decode.Header;
import io.felucca.media.decode.Pixels;
import io.felucca.media.image.Images;
import io.felucca.spi.Environment;
import io.felucca.spi.Routine;
import io.felucca.spi.ScalarFunction;
import io.felucca.value.Footprint;
import java.awt.Rectangle;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** RESIZE, CROP, GRAY, BLUR, OVERLAY_IMAGE and MOSAIC, and the checks of their arguments. */
public final class Transforms {
    public static final List<Routine> FUNCTIONS = List.of(
            new Transform("RESIZE", List.of(TYPE, INTEGER, INTEGER), 1e6, Transforms::resize),
            new Transform("RESIZE", List.of(TYPE, INTEGER), 1e6, Transforms::resize),
            new Transform("CROP", List.of(TYPE, INTEGER, INTEGER, INTEGER, INTEGER), 1e5, Transforms::crop),
            new Transform("GRAY", List.of(TYPE), 1e6, Transforms::gray),
            new Transform("BLUR", List.of(TYPE), 5e6, Transforms::blur),
            new Transform("BLUR", List.of(TYPE, DOUBLE), 5e6, Transforms::blur),
            new Transform("OVERLAY_IMAGE", List.of(TYPE, TYPE, INTEGER, INTEGER), 5e5, Transforms::overlay),
            new Mosaic(Mosaic.UNLIMITED));

    /** OpenCV's working memory grows with a side, far beyond what the pixels take. */
    private static final int LONGEST_SIDE = 65_535;

    /** The blur when none is given: this share of the longer side, and at least {@link #LEAST_BLUR} pixels. */
    private static final double BLUR_SHARE = 0.01;

    private static final double LEAST_BLUR = 2;

    /** A transform counts as 1/32 of its pixels more than its inputs, so no chain of them is longer than this. */
    private static final int LONGEST_CHAIN = 32;

    private Transforms() {}

    /** The recipe checks the arguments, and gives the way to make the pixels. */
    private record Transform(
            String name, List<Type> parameters, double cost, BiFunction<Object[], Environment, Supplier<Pixels>> recipe)
            implements ScalarFunction {
        @Override
        public Type result() {
            return TYPE;
        }

        @Override
        public Object call(Object[] arguments, Environment environment) {
            Supplier<Pixels> maker = recipe.apply(arguments.clone(), environment);
            Pixels pixels = Painting.withinMemory(maker);
            return Images.of(pixels, Footprint.of(Arrays.asList(arguments)) + pixels.bytes() / LONGEST_CHAIN, maker);
        }
    }

    private static Supplier<Pixels> resize(Object[] arguments, Environment environment) {
        Encoded image = sound(arguments[0], environment);
        Header header = Images.header(image);
        long width = (Long) arguments[1];
        long height = arguments.length > 2
                ? (Long) arguments[2]
                : Math.max(1, Math.round((double) width * header.uprightHeight() / header.uprightWidth()));
        requirePositive(width, height);
        Images.checkSize(width, height, environment);
        if (Math.max(width, height) > LONGEST_SIDE) {
            throw new FeluccaException(
                    SqlState.OVER_LIMIT, "no side can be over " + LONGEST_SIDE + " pixels: " + width + " x " + height);
        }
        return () -> Painting.resize(Images.pixels(image), (int) width, (int) height);
    }

    private static Supplier<Pixels> crop(Object[] arguments, Environment environment) {
        Encoded image = sound(arguments[0], environment);
        Header header = Images.header(image);
        Rectangle wanted = new Rectangle(
                integer(arguments[1]), integer(arguments[2]), integer(arguments[3]), integer(arguments[4]));
        requirePositive(wanted.width, wanted.height);
        Rectangle part = wanted.intersection(new Rectangle(header.uprightWidth(), header.uprightHeight()));
        if (part.isEmpty()) {
            throw new FeluccaException(
                    SqlState.BAD_OPTION,
                    "the " + wanted.width + " x " + wanted.height + " pixels at (" + wanted.x + ", " + wanted.y
                            + ") lie outside the image, which is " + header.uprightWidth() + " x "
                            + header.uprightHeight());
        }
        return () -> Images.pixels(image).crop(part.x, part.y, part.width, part.height);
    }

    private static Supplier<Pixels> gray(Object[] arguments, Environment environment) {
        Encoded image = sound(arguments[0], environment);
        return () -> Painting.grey(Images.pixels(image));
    }

    private static Supplier<Pixels> blur(Object[] arguments, Environment environment) {
        Encoded image = sound(arguments[0], environment);
        Header header = Images.header(image);
        double radius = arguments.length > 1
                ? (Double) arguments[1]
                : Math.max(LEAST_BLUR, BLUR_SHARE * Math.max(header.width(), header.height()));
        if (radius < 0 || !Double.isFinite(radius)) {
            throw new FeluccaException(SqlState.BAD_OPTION, "the radius is 0 or more pixels, not " + radius);
        }
        return () -> Painting.blur(Images.pixels(image), radius);
    }

    private static Supplier<Pixels> overlay(Object[] arguments, Environment environment) {
        Encoded under = sound(arguments[0], environment);
        Encoded over = sound(arguments[1], environment);
        int x = integer(arguments[2]);
        int y = integer(arguments[3]);
        return () ->
                new Canvas(Images.pixels(under)).draw(Images.pixels(over), x, y).finish();
    }

    private static Encoded sound(Object argument, Environment environment) {
        return Images.withinLimit((Encoded) argument, environment);
    }

    private static int integer(Object argument) {
        return Math.toIntExact((Long) argument);
    }

    private static void requirePositive(long width, long height) {
        if (width <= 0 || height <= 0) {
            throw new FeluccaException(
                    SqlState.BAD_OPTION, "the width and height must be at least 1, not " + width + " x " + height);
        }
    }
}
