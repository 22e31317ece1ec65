package io.felucca.media.similarity;

import io.felucca.spi.Toolbox;
import java.util.Arrays;

/**
 * A small grey picture that recognises its own copies. {@link CropHashes} rule out most pairs at once, and suggest how
 * the others may have been cropped. {@link Overlay} then lines the two up and compares their edges, which do not depend
 * on brightness or contrast.
 */
final class Thumbnail {
    static final int SIDE = 32;

    /** Edges that correlate less than this are not those of a copy. */
    private static final double LEAST_CORRELATION = 0.75;

    /** The variance of grey levels at which a picture counts as half plain. */
    private static final double PLAIN_VARIANCE = 4;

    /** Two photos of one subject have light and dark areas that correlate at least this much. */
    private static final double SAME_LAYOUT = 0.25;

    private static final int LAYOUT_SIDE = 8;

    private static final int MOST_MOVES = 4;

    /** The fast toolbox lines up only the pairs whose hashes are this near, and moves them only this often. */
    private static final int FAST_BITS = 8;

    private static final int FAST_MOVES = 1;

    private final byte[] grey;
    private final CropHashes hashes;
    private final double mean;
    private final double variance;
    private final double plainness;

    Thumbnail(byte[] grey) {
        this.grey = grey;
        this.hashes = new CropHashes(grey);
        double sum = 0;
        double squares = 0;
        for (byte sample : grey) {
            int level = sample & 0xFF;
            sum += level;
            squares += level * level;
        }
        this.mean = sum / grey.length;
        this.variance = Math.max(0, squares - sum * sum / grey.length) / grey.length;
        this.plainness = Math.pow(0.5, variance / PLAIN_VARIANCE);
    }

    /** 1 for a picture of one brightness, and near 0 for one that shows anything. */
    double plainness() {
        return plainness;
    }

    /** How much lighter than the mean each part of an 8 x 8 grid is, as a vector no longer than 1. */
    float[] layout() {
        int cell = SIDE / LAYOUT_SIDE;
        float[] layout = new float[LAYOUT_SIDE * LAYOUT_SIDE];
        double scale = cell * cell * LAYOUT_SIDE * Math.sqrt(variance + PLAIN_VARIANCE);
        for (int i = 0; i < grey.length; i++) {
            layout[i / SIDE / cell * LAYOUT_SIDE + i % SIDE / cell] += (float) (((grey[i] & 0xFF) - mean) / scale);
        }
        return layout;
    }

    /** 1 if light and dark lie in roughly the same places, falling to a half if their places are unrelated. */
    double layoutAgreement(Thumbnail other) {
        int products = 0;
        for (int i = 0; i < grey.length; i++) {
            products += (grey[i] & 0xFF) * (other.grey[i] & 0xFF);
        }
        double covariance = (double) products / grey.length - mean * other.mean;
        double correlation = (covariance + 1) / Math.sqrt((variance + 1) * (other.variance + 1));
        return 0.5 + 0.5 * Math.max(0, Math.min(1, correlation / SAME_LAYOUT));
    }

    /** From 0 for a perfect copy to 1 for no copy at all. */
    double difference(Thumbnail other, Toolbox toolbox) {
        int order = Arrays.compare(grey, other.grey);
        if (order == 0) {
            return 0;
        }
        // A fixed order settles ties the same way whichever of the two is asked.
        double correlation = order < 0 ? correlation(this, other, toolbox) : correlation(other, this, toolbox);
        return Math.max(0, Math.min(1, (1 - correlation) / (1 - LEAST_CORRELATION)));
    }

    private static double correlation(Thumbnail a, Thumbnail b, Toolbox toolbox) {
        CropHashes.Match inA = a.hashes.find(b.hashes);
        CropHashes.Match inB = b.hashes.find(a.hashes);
        boolean fast = toolbox == Toolbox.FAST;
        if ((!inA.isPlausible() && !inB.isPlausible())
                || (fast && Math.min(inA.distance(), inB.distance()) > FAST_BITS)) {
            return 0;
        }
        int moves = fast ? FAST_MOVES : MOST_MOVES;
        return inA.distance() <= inB.distance()
                ? new Overlay(a.grey, b.grey, inA.across(), inA.down()).correlation(moves)
                : new Overlay(b.grey, a.grey, inB.across(), inB.down()).correlation(moves);
    }
}
