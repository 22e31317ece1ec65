package io.felucca.media.similarity;

import static io.felucca.media.similarity.Thumbnail.SIDE;

import java.util.ArrayList;
import java.util.List;

/**
 * A perceptual hash of a thumbnail, and of each way to trim a little from its four sides. A hash has one bit for each
 * of the 64 slowest cosine waves, which says whether the picture leans that way.
 */
final class CropHashes {
    private static final double[] TRIMS = {0, 0.06, 0.12};
    private static final int WAVES = 8;

    /** A copy's hash is within this many bits of one of its original's. */
    private static final int PLAUSIBLE_BITS = 12;

    /** Weaker waves than this share of the mean count as absent, or noise would set a symmetric picture's bits. */
    private static final double WEAK = 0.1;

    /** Nor does a wave count that moves the grey level by much less than one. */
    private static final double INVISIBLE = 0.05;

    /** The first is the untrimmed one. */
    private static final List<Span> SPANS = spans();

    /** The weight of each pixel, by span and wave. */
    private static final float[][][] COSINES =
            SPANS.stream().map(CropHashes::cosines).toArray(float[][][]::new);

    private final long[] hashes = new long[SPANS.size() * SPANS.size()];

    /** The crop that is most like another picture, and the bits in which it differs. */
    record Match(Span across, Span down, int distance) {
        boolean isPlausible() {
            return distance <= PLAUSIBLE_BITS;
        }
    }

    CropHashes(byte[] grey) {
        float[][] rows = new float[SIDE][SIDE];
        for (int i = 0; i < grey.length; i++) {
            rows[i / SIDE][i % SIDE] = grey[i] & 0xFF;
        }
        for (int across = 0; across < SPANS.size(); across++) {
            float[][] columns = multiply(COSINES[across], rows);
            for (int down = 0; down < SPANS.size(); down++) {
                hashes[across * SPANS.size() + down] = hash(multiply(COSINES[down], columns));
            }
        }
    }

    /** Looks for the whole of another picture among the crops of this one. */
    Match find(CropHashes other) {
        long whole = other.hashes[0];
        int best = Integer.MAX_VALUE;
        for (int i = 0; i < hashes.length; i++) {
            best = Math.min(best, Long.bitCount(hashes[i] ^ whole) * hashes.length + i);
        }
        int crop = best % hashes.length;
        return new Match(SPANS.get(crop / SPANS.size()), SPANS.get(crop % SPANS.size()), best / hashes.length);
    }

    private static long hash(float[][] waves) {
        waves[0][0] = 0;
        double total = 0;
        for (float[] row : waves) {
            for (float wave : row) {
                total += Math.abs(wave);
            }
        }
        double threshold = Math.max(INVISIBLE, WEAK * total / (WAVES * WAVES));
        long hash = 0;
        for (float[] row : waves) {
            for (float wave : row) {
                hash = (hash << 1) | (wave > threshold ? 1 : 0);
            }
        }
        return hash;
    }

    /** The product of each wave with each line. */
    private static float[][] multiply(float[][] waves, float[][] lines) {
        float[][] products = new float[waves.length][lines.length];
        for (int wave = 0; wave < waves.length; wave++) {
            for (int line = 0; line < lines.length; line++) {
                float sum = 0;
                for (int i = 0; i < SIDE; i++) {
                    sum += waves[wave][i] * lines[line][i];
                }
                products[wave][line] = sum;
            }
        }
        return products;
    }

    private static float[][] cosines(Span span) {
        float[][] weights = new float[WAVES][SIDE];
        for (int wave = 0; wave < WAVES; wave++) {
            for (int pixel = 0; pixel < SIDE; pixel++) {
                double place = Math.max(0, Math.min(SIDE - 1.000001, span.place(pixel, SIDE)));
                int left = (int) place;
                double weight = Math.cos(Math.PI * wave * (pixel + 0.5) / SIDE) / SIDE;
                weights[wave][left] += (float) (weight * (left + 1 - place));
                weights[wave][left + 1] += (float) (weight * (place - left));
            }
        }
        return weights;
    }

    private static List<Span> spans() {
        List<Span> spans = new ArrayList<>();
        for (double start : TRIMS) {
            for (double end : TRIMS) {
                spans.add(new Span(start, 1 - end));
            }
        }
        return List.copyOf(spans);
    }
}
