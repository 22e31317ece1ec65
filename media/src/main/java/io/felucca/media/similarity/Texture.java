package io.felucca.media.similarity;

/**
 * Which small patterns of light and dark occur in each part of a picture: histograms of uniform local binary patterns
 * on a grid (Ahonen, Hadid and Pietikäinen 2006). They bear changes of pose and lighting, so they find the same face or
 * scene in another photo.
 */
final class Texture {
    static final int SIDE = 64;

    private static final int RADIUS = 2;
    private static final int ACROSS = 3;
    private static final int DOWN = 5;
    private static final int BINS = 59;

    /** A neighbour counts as lighter only by more than this, so that noise in a flat area makes no pattern. */
    private static final int NOISE = 1;

    /** The squared length of a cell's stored histogram is this squared. */
    private static final int UNIT = 127;

    /** The mean squared distance between the histograms of pictures that have nothing in common. */
    private static final double UNRELATED = 0.4;

    private static final double SQUARED_SCALE = UNRELATED * UNIT * UNIT * ACROSS * DOWN;

    private static final int[] NEIGHBOURS = neighbours();
    private static final byte[] BIN_OF_PATTERN = bins();

    /** Square roots of frequencies, which makes Euclidean distance the Hellinger distance. */
    private final byte[] roots = new byte[ACROSS * DOWN * BINS];

    Texture(byte[] grey) {
        float[] counts = new float[roots.length];
        for (int y = RADIUS; y < SIDE - RADIUS; y++) {
            for (int x = RADIUS; x < SIDE - RADIUS; x++) {
                vote(counts, BIN_OF_PATTERN[pattern(grey, y * SIDE + x)], place(x, ACROSS), place(y, DOWN));
            }
        }
        for (int cell = 0; cell < roots.length; cell += BINS) {
            float total = 0;
            for (int i = cell; i < cell + BINS; i++) {
                total += counts[i];
            }
            for (int i = cell; i < cell + BINS; i++) {
                roots[i] = (byte) Math.round(UNIT * Math.sqrt(counts[i] / total));
            }
        }
    }

    /** From 0 for equal textures towards 1 for unrelated ones. It never levels off, so that any two can be ranked. */
    double difference(Texture other) {
        byte[] mine = roots;
        byte[] theirs = other.roots;
        int sum = 0;
        for (int i = 0; i < mine.length; i++) {
            int gap = mine[i] - theirs[i];
            sum += gap * gap;
        }
        return difference(sum / SQUARED_SCALE);
    }

    /** The difference of two textures, given the squared distance between their points. */
    static double difference(double squared) {
        return squared / Math.sqrt(Math.sqrt(1 + squared * squared * squared * squared));
    }

    /** The histograms, scaled so that unrelated pictures lie about 1 apart. */
    float[] point() {
        float[] point = new float[roots.length];
        float scale = (float) Math.sqrt(SQUARED_SCALE);
        for (int i = 0; i < point.length; i++) {
            point[i] = roots[i] / scale;
        }
        return point;
    }

    private static int pattern(byte[] grey, int at) {
        int threshold = (grey[at] & 0xFF) + NOISE;
        int pattern = 0;
        for (int offset : NEIGHBOURS) {
            pattern = (pattern << 1) | ((grey[at + offset] & 0xFF) > threshold ? 1 : 0);
        }
        return pattern;
    }

    /** A pixel's position among the centres of the cells. */
    private static float place(int pixel, int cells) {
        return Math.max(0, Math.min(cells - 1.001f, (pixel + 0.5f) * cells / SIDE - 0.5f));
    }

    /** Shares a pixel among the four nearest cells, so that a small shift makes a small change. */
    private static void vote(float[] counts, int bin, float x, float y) {
        int column = (int) x;
        int row = (int) y;
        int at = (row * ACROSS + column) * BINS + bin;
        float right = x - column;
        float below = y - row;
        counts[at] += (1 - right) * (1 - below);
        counts[at + BINS] += right * (1 - below);
        counts[at + ACROSS * BINS] += (1 - right) * below;
        counts[at + (ACROSS + 1) * BINS] += right * below;
    }

    private static int[] neighbours() {
        int[] offsets = new int[8];
        for (int i = 0; i < offsets.length; i++) {
            double angle = i * Math.PI / 4;
            offsets[i] = (int) (Math.round(RADIUS * Math.sin(angle)) * SIDE + Math.round(RADIUS * Math.cos(angle)));
        }
        return offsets;
    }

    /** Each ring with at most one light arc has a bin of its own. The others share bin 0. */
    private static byte[] bins() {
        byte[] bins = new byte[256];
        byte next = 1;
        for (int pattern = 0; pattern < bins.length; pattern++) {
            int turned = (pattern >> 1) | ((pattern & 1) << 7);
            if (Integer.bitCount(pattern ^ turned) <= 2) {
                bins[pattern] = next++;
            }
        }
        return bins;
    }
}
