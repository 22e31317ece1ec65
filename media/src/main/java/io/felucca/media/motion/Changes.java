package io.felucca.media.motion;

import io.felucca.media.opencv.Mats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.opencv.core.CvType;
import org.opencv.core.Mat;
import org.opencv.core.Size;
import org.opencv.imgproc.Imgproc;

/** The edges that differ between two frames of one size, once their contrasts have been made equal. */
final class Changes {
    /** Gentler slopes than this are noise, unless the frames have none that is {@link #FAINT} times steeper. */
    private static final double NOISE = 2;

    private static final double FAINT = 6;
    private static final double LEAST_NOISE = 0.6;

    /** The share by which a slope must change. */
    private static final double CHANGE = 0.2;

    /** Edges this near each other belong to one patch. */
    private static final int JOINING = 5;

    private static final int FEWEST_EDGES = 24;

    /** An edge that is still there, but steeper or gentler: the light has changed, or it has moved very little. */
    static final byte IN_STRENGTH = 1;

    static final byte WHOLLY = 2;

    /** If one frame has this many times the other's contrast, the other shows nothing. */
    private static final double MOST_GAIN = 8;

    /** How each edge of the earlier frame has changed, or 0. */
    final byte[] gone;

    /** 1 where the later frame has an edge that is new. */
    final byte[] come;

    private final int width;
    private final int height;

    Changes(Slopes before, Slopes after) {
        width = after.width;
        height = after.height;
        gone = new byte[width * height];
        come = new byte[gone.length];
        // The frame with more contrast is dimmed, so that the other's noise is not amplified.
        double gain = gain(before, after);
        if (gain > MOST_GAIN || gain < 1 / MOST_GAIN) {
            return;
        }
        float first = (float) Math.min(1, gain);
        float second = (float) Math.min(1, 1 / gain);
        float noise = (float) Math.max(LEAST_NOISE, Math.min(NOISE, second * after.steepest / FAINT));
        for (int i = 0; i < gone.length; i++) {
            float was = first * before.steepness[i];
            float is = second * after.steepness[i];
            if (was > noise || is > noise) {
                float x = second * after.across[i] - first * before.across[i];
                float y = second * after.down[i] - first * before.down[i];
                float least = 0.75f * noise + (float) CHANGE * (was > is ? was : is);
                if (x * x + y * y > least * least) {
                    float along =
                            first * second * (before.across[i] * after.across[i] + before.down[i] * after.down[i]);
                    boolean stays = is > 0.5f * noise && is > 0.15f * was && along > 0.9f * was * is;
                    gone[i] = was <= noise ? 0 : stays ? IN_STRENGTH : WHOLLY;
                    come[i] = (byte) (is > noise ? 1 : 0);
                }
            }
        }
    }

    /** The median ratio of the slopes that have kept their direction, or with few of those, that of the mean slopes. */
    private static double gain(Slopes before, Slopes after) {
        float[] ratios = new float[after.steepness.length / 7 + 1];
        int count = 0;
        int edges = 0;
        for (int i = 0; i < after.steepness.length; i += 7) {
            float was = before.steepness[i];
            float is = after.steepness[i];
            if (was > NOISE || is > NOISE) {
                edges++;
                if (before.across[i] * after.across[i] + before.down[i] * after.down[i] > 0.95f * was * is) {
                    ratios[count++] = is / was;
                }
            }
        }
        if (count < FEWEST_EDGES || 2 * count < edges) {
            return (after.mean + 1e-3) / (before.mean + 1e-3);
        }
        Arrays.sort(ratios, 0, count);
        return ratios[count / 2];
    }

    /** The new edges in groups of neighbours, largest first. A group that is longer than {@code side} is cut up. */
    List<Patch> patches(int side, int most, Mats mats) {
        Mat joined = mats.of(height, width, 1, come);
        Imgproc.dilate(
                joined,
                joined,
                mats.keep(Imgproc.getStructuringElement(Imgproc.MORPH_RECT, new Size(JOINING, JOINING))));
        Mat labelMat = mats.empty();
        Mat boxMat = mats.empty();
        int count = Imgproc.connectedComponentsWithStats(joined, labelMat, boxMat, mats.empty(), 8, CvType.CV_32S);
        int[] labels = new int[come.length];
        int[] boxes = new int[count * Imgproc.CC_STAT_MAX];
        labelMat.get(0, 0, labels);
        boxMat.get(0, 0, boxes);
        Map<Long, IntStream.Builder> groups = new LinkedHashMap<>();
        IntStream.Builder group = IntStream.builder();
        long current = -1;
        for (int i = 0; i < come.length; i++) {
            if (come[i] != 0) {
                int box = labels[i] * Imgproc.CC_STAT_MAX;
                long key = ((long) labels[i] << 32)
                        | (part(i % width - boxes[box], boxes[box + 2], side) << 16)
                        | part(i / width - boxes[box + 1], boxes[box + 3], side);
                if (key != current) {
                    current = key;
                    group = groups.computeIfAbsent(key, absent -> IntStream.builder());
                }
                group.add(i);
            }
        }
        List<int[]> kept = new ArrayList<>();
        groups.values().forEach(edges -> kept.add(edges.build().toArray()));
        return kept.stream()
                .filter(edges -> edges.length >= FEWEST_EDGES)
                .sorted(Comparator.comparingInt(edges -> -edges.length))
                .limit(most)
                .map(edges -> new Patch(edges, width))
                .toList();
    }

    /** Which of a length's equal parts, none longer than {@code side}, a place is in. */
    private static long part(int place, int length, int side) {
        return (long) place * ((length + side - 1) / side) / length;
    }
}
