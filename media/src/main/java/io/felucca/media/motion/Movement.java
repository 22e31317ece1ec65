package io.felucca.media.motion;

import io.felucca.api.Encoded;
import io.felucca.media.decode.Header;
import io.felucca.media.decode.Pixels;
import io.felucca.media.image.Cache;
import io.felucca.media.image.Images;
import io.felucca.media.opencv.Mats;
import io.felucca.spi.Toolbox;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.opencv.core.Core;
import org.opencv.core.Mat;
import org.opencv.core.Size;
import org.opencv.imgproc.Imgproc;

/** The two ways to measure how far anything has moved between two frames. A result stays with the later frame. */
enum Movement {
    FAST(320, 12),
    ACCURATE(640, 40);

    /** Each query or group may have seen another frame just before this one. */
    private static final int MOST_PREDECESSORS = 16;

    /** Compression makes colour's edges wander, so only strong ones count. */
    private static final double REDNESS_WEIGHT = 0.2;

    /** A change of light shifts the edges of colours, so they count only if the mean brightness changes less than this. */
    private static final double STEADY_LEVELS = 1.5;

    private static final int SMALLEST_SIDE = 8;

    private static final Encoded.Derivation<Notes> FAST_NOTES = frame -> new Notes();
    private static final Encoded.Derivation<Notes> ACCURATE_NOTES = frame -> new Notes();

    private final int longestSide;
    private final int mostPatches;

    /** Red or green may be just as bright as what is behind it, so colour is tried if brightness shows no movement. */
    private enum Plane {
        BRIGHTNESS,
        REDNESS
    }

    /** It does not keep the earlier frame alive, which would keep all those before it. */
    private record Measured(WeakReference<Encoded> earlier, double widths) {}

    private static final class Notes {
        private final Cache.Slot<Slopes> brightness = Cache.FEATURES.slot(Slopes::bytes);
        private final Cache.Slot<Slopes> redness = Cache.FEATURES.slot(Slopes::bytes);
        private final List<Measured> measured = new ArrayList<>(1);
    }

    Movement(int longestSide, int mostPatches) {
        this.longestSide = longestSide;
        this.mostPatches = mostPatches;
    }

    static Movement of(Toolbox toolbox) {
        return toolbox == Toolbox.FAST ? FAST : ACCURATE;
    }

    String method() {
        return "matching of changed edges, up to " + longestSide + " pixels across";
    }

    /** The longest move, in frame widths. */
    @SuppressWarnings("ReferenceEquality") // Comparing contents could decode both frames.
    double between(Encoded earlier, Encoded later) {
        List<Measured> measured = notes(later).measured;
        synchronized (measured) {
            for (Measured known : measured) {
                if (known.earlier().get() == earlier) {
                    return known.widths();
                }
            }
            double widths = measure(earlier, later);
            if (measured.size() == MOST_PREDECESSORS) {
                measured.remove(0);
            }
            measured.add(new Measured(new WeakReference<>(earlier), widths));
            return widths;
        }
    }

    private Notes notes(Encoded frame) {
        return frame.get(this == FAST ? FAST_NOTES : ACCURATE_NOTES);
    }

    private double measure(Encoded earlier, Encoded later) {
        Size size = size(later);
        if (Math.min(size.width, size.height) < SMALLEST_SIDE) {
            return 0;
        }
        double pixels = measure(earlier, later, Plane.BRIGHTNESS);
        if (pixels == 0
                && Math.abs(slopes(earlier, Plane.BRIGHTNESS).level - slopes(later, Plane.BRIGHTNESS).level)
                        < STEADY_LEVELS) {
            pixels = measure(earlier, later, Plane.REDNESS);
        }
        return pixels / size.width;
    }

    private double measure(Encoded earlier, Encoded later, Plane plane) {
        Size size = size(later);
        Slopes before = size(earlier).equals(size) ? slopes(earlier, plane) : slopes(earlier, plane, size);
        Slopes after = slopes(later, plane);
        try (Mats mats = new Mats()) {
            return new Tracker(before, after, mats).longestMove(mostPatches);
        }
    }

    private Size size(Encoded frame) {
        Header header = Images.header(frame);
        double shrink = Math.max(1, (double) Math.max(header.width(), header.height()) / longestSide);
        return new Size(
                Math.max(1, Math.rint(header.uprightWidth() / shrink)),
                Math.max(1, Math.rint(header.uprightHeight() / shrink)));
    }

    private Slopes slopes(Encoded frame, Plane plane) {
        Notes notes = notes(frame);
        return (plane == Plane.BRIGHTNESS ? notes.brightness : notes.redness)
                .get(() -> slopes(frame, plane, size(frame)));
    }

    private static Slopes slopes(Encoded frame, Plane plane, Size size) {
        try (Mats mats = new Mats()) {
            Mat levels =
                    plane == Plane.BRIGHTNESS ? Images.pixels(frame).grey(mats) : redness(Images.pixels(frame), mats);
            Imgproc.resize(levels, levels, size, 0, 0, Imgproc.INTER_AREA);
            return new Slopes(levels, mats);
        }
    }

    private static Mat redness(Pixels pixels, Mats mats) {
        Mat colour = pixels.colour(mats);
        Mat red = mats.empty();
        Mat green = mats.empty();
        Core.extractChannel(colour, red, 2);
        Core.extractChannel(colour, green, 1);
        Core.addWeighted(red, REDNESS_WEIGHT, green, -REDNESS_WEIGHT, 128, red);
        return red;
    }
}
