package io.felucca.media.video;

import io.felucca.api.Encoded;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** All that is kept of a video to compare it: up to 1,024 tiny grey frames with their times, and their {@link Gist}. */
final class Storyboard {
    static final int SIDE = 16;
    static final int CELLS = SIDE * SIDE;

    private static final int MOST_FRAMES = 1024;

    /** The pixels along a cell's side. FFmpeg is exact enough only when it shrinks by less. */
    private static final int CELL = 4;

    private static final Encoded.Derivation<Storyboard> DERIVATION = Storyboard::new;

    private final List<byte[]> frames = new ArrayList<>();
    private final long[] times;
    private final VideoHeader header;
    private final Gist gist;

    static Storyboard of(Encoded video) {
        return video.get(DERIVATION);
    }

    private Storyboard(Encoded video) {
        header = VideoType.header(video);
        long[] kept = new long[MOST_FRAMES];
        float[] colours = new float[Gist.COLOURS];
        long every = (header.frames() - 1) / MOST_FRAMES + 1;
        try (FrameReader reader = VideoType.frames(video, Track.MOST_PIXELS)) {
            reader.requireFirst();
            do {
                if (reader.number() % every == 0) {
                    kept[frames.size()] = reader.millis();
                    byte[] bgr = reader.square(SIDE * CELL).bgr();
                    frames.add(grey(bgr));
                    Gist.addColours(bgr, SIDE * CELL, colours);
                }
            } while (frames.size() < MOST_FRAMES && reader.next());
        }
        times = Arrays.copyOf(kept, frames.size());
        gist = new Gist(frames, colours);
    }

    private static byte[] grey(byte[] bgr) {
        int[] sums = new int[CELLS];
        for (int pixel = 0; pixel < bgr.length / 3; pixel++) {
            int cell = pixel / (SIDE * CELL * CELL) * SIDE + pixel % (SIDE * CELL) / CELL;
            sums[cell] +=
                    29 * (bgr[3 * pixel] & 0xFF) + 150 * (bgr[3 * pixel + 1] & 0xFF) + 77 * (bgr[3 * pixel + 2] & 0xFF);
        }
        byte[] grey = new byte[CELLS];
        for (int cell = 0; cell < CELLS; cell++) {
            grey[cell] = (byte) Math.round(sums[cell] / (256f * CELL * CELL));
        }
        return grey;
    }

    Gist gist() {
        return gist;
    }

    int size() {
        return frames.size();
    }

    double millis() {
        return (double) header.millis();
    }

    /** The mean time for which one of the video's own frames shows. */
    double frameMillis() {
        return millis() / Math.max(1, header.frames());
    }

    /** The frame that shows at a time. */
    byte[] at(double millis) {
        int found = Arrays.binarySearch(times, (long) Math.floor(millis));
        return frames.get(found >= 0 ? found : Math.max(0, -found - 2));
    }
}
