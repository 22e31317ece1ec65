package io.felucca.media.face;

import io.felucca.media.opencv.Mats;
import org.opencv.core.Core;
import org.opencv.core.Mat;
import org.opencv.core.Size;
import org.opencv.imgproc.Imgproc;

/**
 * Describes a face by histograms of local binary patterns (Ahonen, Hadid and Pietikainen, 2006). A pixel's pattern says
 * which of eight neighbours are brighter, so it outlasts a change of lighting.
 */
final class BinaryPatterns implements Describer {
    private static final int PIXELS = 48;
    private static final int CELLS = 5;
    private static final int RADIUS = 2;
    private static final double BLUR = 0.8;

    /** The patch is centred a little above the face, as the hairline tells much. */
    private static final double RISE = 0.1;

    /** The width of the oval that counts, which is as high as the patch. Outside it is background. */
    private static final double OVAL = 0.85;

    /** A neighbour must be this much brighter, or noise would decide the patterns of smooth skin. */
    private static final int MARGIN = 3;

    private static final double SAME_PERSON = 0.41;

    /** One for each pattern with at most two changes around its circle, and one for all the others. */
    private static final int BINS = 59;

    private static final int[] BIN_OF_PATTERN = bins();
    private static final int[][] NEIGHBOURS = {{-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}};

    @Override
    public String name() {
        return "LBP histograms";
    }

    @Override
    public float[] describe(Scene scene, Face face) {
        float[] histograms = new float[CELLS * CELLS * BINS];
        try (Mats mats = new Mats()) {
            Mat patch = scene.greyPatch(face.moved(0, -RISE), PIXELS, mats);
            Imgproc.GaussianBlur(patch, patch, new Size(), BLUR);
            count(Mats.bytes(patch), histograms);
            // With its mirror image, a head that is turned left is like one that is turned right.
            Core.flip(patch, patch, 1);
            count(Mats.bytes(patch), histograms);
        }
        // Between square roots, Euclidean distance is the Hellinger distance of the histograms.
        double total = 0;
        for (float count : histograms) {
            total += count;
        }
        for (int i = 0; i < histograms.length; i++) {
            histograms[i] = (float) Math.sqrt(histograms[i] / total);
        }
        return histograms;
    }

    @Override
    public double similarity(double distance) {
        return 1 / (1 + Math.pow(distance / SAME_PERSON, 8));
    }

    /** Each pixel is shared among the four nearest cells, so that a small shift of the face changes little. */
    private static void count(byte[] grey, float[] histograms) {
        for (int y = RADIUS; y < PIXELS - RADIUS; y++) {
            for (int x = RADIUS; x < PIXELS - RADIUS; x++) {
                int bin = BIN_OF_PATTERN[pattern(grey, x, y)];
                double weight = weight(x, y);
                double across = inCells(x);
                double down = inCells(y);
                for (int row = (int) down; row <= Math.ceil(down); row++) {
                    for (int column = (int) across; column <= Math.ceil(across); column++) {
                        histograms[(row * CELLS + column) * BINS + bin] +=
                                (float) (weight * (1 - Math.abs(down - row)) * (1 - Math.abs(across - column)));
                    }
                }
            }
        }
    }

    /** 1 in the middle, falling to 0 at the oval's rim. */
    private static double weight(int x, int y) {
        double right = ((2.0 * x + 1) / PIXELS - 1) / OVAL;
        double down = (2.0 * y + 1) / PIXELS - 1;
        double squared = right * right + down * down;
        return Math.max(0, 1 - squared * squared);
    }

    private static double inCells(int pixel) {
        return Math.max(0, Math.min(CELLS - 1, (pixel - RADIUS + 0.5) * CELLS / (PIXELS - 2 * RADIUS) - 0.5));
    }

    private static int pattern(byte[] grey, int x, int y) {
        int centre = grey[y * PIXELS + x] & 0xFF;
        int pattern = 0;
        for (int[] neighbour : NEIGHBOURS) {
            int other = grey[(y + RADIUS * neighbour[1]) * PIXELS + x + RADIUS * neighbour[0]] & 0xFF;
            pattern = (pattern << 1) | (other > centre + MARGIN ? 1 : 0);
        }
        return pattern;
    }

    private static int[] bins() {
        int[] bins = new int[256];
        int next = 0;
        for (int pattern = 0; pattern < bins.length; pattern++) {
            int turned = (pattern >> 1) | ((pattern & 1) << 7);
            bins[pattern] = Integer.bitCount(pattern ^ turned) <= 2 ? next++ : BINS - 1;
        }
        return bins;
    }
}
