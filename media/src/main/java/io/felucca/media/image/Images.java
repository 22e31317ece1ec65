package io.felucca.media.image;

import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.media.decode.Decoder;
import io.felucca.media.decode.Header;
import io.felucca.media.decode.Pixels;
import io.felucca.spi.Environment;
import java.util.function.Supplier;

/**
 * The pixels of IMAGE values, and IMAGE values of pixels.
 *
 * <p>Pixels are on the heap, either counted in their value's footprint or held by {@link Cache#PIXELS}, which may let
 * them go. So read them for the length of a call, and keep the value rather than its pixels.
 */
public final class Images {
    public static final Type TYPE = Type.named("IMAGE");

    /** The most that fit in one array with four samples each, whatever the settings allow. */
    private static final long MOST_PIXELS = Integer.MAX_VALUE / 4 - 8;

    /** A larger image is decoded whole only for a function that needs all of it. */
    private static final long LARGE_PIXELS = 4096 * 2304;

    private static final Encoded.Derivation<Header> HEADER =
            value -> Header.read(value.bytes().array());

    private static final Encoded.Derivation<Cache.Slot<Pixels>> DECODED = value -> Cache.PIXELS.slot(Pixels::bytes);

    private Images() {}

    /** The format and size. No pixels are decoded. */
    public static Header header(Encoded image) {
        return image.deferred() instanceof MadeImage made ? made.header() : image.get(HEADER);
    }

    /** The upright 8-bit pixels, which all callers share and none may change. */
    public static Pixels pixels(Encoded image) {
        if (image.deferred() instanceof MadeImage made) {
            return made.pixels();
        }
        Header header = header(image);
        return image.get(DECODED).get(() -> Decoder.pixels(image.bytes().array(), header));
    }

    /** An even sample of the pixels, with fewer than 1,536 along each side. It need not keep the image's shape. */
    public static Pixels reduced(Encoded image) {
        Header header = header(image);
        return header.pixels() > LARGE_PIXELS && image.deferred() == null
                ? Decoder.reduced(image.bytes().array(), header)
                : pixels(image).reduced();
    }

    /** An image that holds these pixels, and counts them as its size. */
    public static Encoded of(Pixels pixels) {
        return new Encoded(new MadeImage(pixels, pixels.bytes(), () -> pixels));
    }

    /**
     * An image whose pixels can be made again from something smaller, such as the packets of a video. It holds
     * whichever is smaller, so that a window of frames costs little.
     *
     * @param sourceBytes this image's share of the heap that {@code again} keeps alive
     * @param again gives exactly these pixels, on any thread, whenever the cache has let them go
     */
    public static Encoded of(Pixels pixels, long sourceBytes, Supplier<Pixels> again) {
        if (sourceBytes >= pixels.bytes()) {
            return of(pixels);
        }
        Cache.Slot<Pixels> slot = Cache.PIXELS.slot(Pixels::bytes);
        slot.get(() -> pixels);
        return new Encoded(new MadeImage(pixels, sourceBytes, () -> slot.get(again)));
    }

    /** A copy of a rectangle that lies within the image. */
    public static Encoded crop(Encoded image, int x, int y, int width, int height) {
        return of(pixels(image).crop(x, y, width, height));
    }

    /** The image, if it is within {@code max_image_pixels}. One that was cast from bytes has met no check before. */
    public static Encoded withinLimit(Encoded image, Environment environment) {
        Header header = header(image);
        checkSize(header.width(), header.height(), environment);
        return image;
    }

    /** Refuses an image of this size, before it is decoded or made, if it is over {@code max_image_pixels}. */
    public static void checkSize(long width, long height, Environment environment) {
        checkSize(width, height, environment.maxImagePixels());
    }

    /** The same, given the setting's value. */
    public static void checkSize(long width, long height, long mostPixels) {
        long limit = Math.min(mostPixels, MOST_PIXELS);
        if ((double) width * height > limit) {
            throw new FeluccaException(
                    SqlState.OVER_LIMIT,
                    "the image is " + width + " x " + height + " pixels, over the limit of " + limit
                            + " pixels. Shrink it" + (limit < MOST_PIXELS ? ", or raise max_image_pixels." : "."));
        }
    }
}
