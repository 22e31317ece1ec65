package io.felucca.media.motion;

import io.felucca.media.opencv.Mats;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opencv.core.Core;
import org.opencv.core.CvType;
import org.opencv.core.Mat;
import org.opencv.core.Point;
import org.opencv.core.Rect;
import org.opencv.core.Scalar;
import org.opencv.imgproc.Imgproc;

/**
 * Finds the longest move between two frames: each patch of new edges is looked for among the edges that have gone.
 *
 * <p>Still things make no patch, and so cannot drag a small object's speed down, as they do in optical flow. A change of
 * light makes patches that fit best where they are. The search goes outwards, and an edge that has been accounted for
 * cannot be claimed again from further away, so that like objects and repeated patterns are not taken for each other.
 */
final class Tracker {
    /** The first search reaches this share of the frame's longer side, and the second that share. */
    private static final double NEAR = 0.04;

    private static final double FAR = 0.4;

    /** The correlations at which a match is taken at once, taken near by, and taken from far away. */
    private static final double CONVINCING = 0.85;

    private static final double PLAUSIBLE = 0.7;

    /** The share of a patch that must match. The rest may be background that has been uncovered. */
    private static final double LEAST_SHARE = 0.25;

    private static final int FEWEST_MATCHED = 20;

    /** A move must leave no more than this share of the disagreement that staying still does. */
    private static final double IMPROVEMENT = 0.5;

    private static final int PEAKS = 3;

    private final Slopes before;
    private final Slopes after;
    private final Changes changes;
    private final Mats mats;
    private final int width;
    private final int height;

    /** The moves that have been convincing. In a pan, the first serves all the other patches. */
    private final List<Move> known = new ArrayList<>();

    /** How well a patch fits the earlier frame this many pixels back: over which share of it, and how closely there. */
    private record Move(int x, int y, double share, double correlation) {
        double merit() {
            return correlation * correlation * correlation * Math.sqrt(share);
        }
    }

    Tracker(Slopes before, Slopes after, Mats mats) {
        this.before = before;
        this.after = after;
        this.changes = new Changes(before, after);
        this.mats = mats;
        this.width = after.width;
        this.height = after.height;
    }

    /** In pixels. Only the {@code most} largest patches are followed. */
    double longestMove(int most) {
        int side = Math.max(width, height);
        List<Patch> patches = changes.patches(Math.max(32, side / 5), most, mats);
        @Nullable Move[] moves = new Move[patches.size()];
        for (int i = 0; i < moves.length; i++) {
            moves[i] = search(patches.get(i), (int) Math.ceil(NEAR * side), PLAUSIBLE);
        }
        double longest = 0;
        List<Integer> doubtful = new ArrayList<>();
        for (int i = 0; i < moves.length; i++) {
            Move move = moves[i];
            if (move != null && isConvincing(move)) {
                longest = Math.max(longest, take(patches.get(i), move));
            } else {
                doubtful.add(i);
            }
        }
        for (int i : doubtful) {
            Move near = moves[i];
            Move far = search(patches.get(i), (int) (FAR * side), CONVINCING);
            Move best = far == null || (near != null && far.merit() < 1.2 * near.merit()) ? near : far;
            if (best != null) {
                longest = Math.max(longest, take(patches.get(i), best));
            }
        }
        return longest;
    }

    private static boolean isConvincing(Move move) {
        return move.correlation() >= CONVINCING && move.share() >= 0.5;
    }

    /** The best move of up to {@code reach} pixels either way, or a known one, that correlates well enough. */
    private @Nullable Move search(Patch patch, int reach, double leastCorrelation) {
        Move best = null;
        for (Move guess : known) {
            best = better(patch, best, climb(patch, guess.x(), guess.y()), CONVINCING);
        }
        if (best != null && isConvincing(best) && best.correlation() > 0.95) {
            return best;
        }
        best = better(patch, best, climb(patch, 0, 0), leastCorrelation);
        for (Point peak : peaks(patch, reach)) {
            best = better(patch, best, climb(patch, (int) peak.x, (int) peak.y), leastCorrelation);
        }
        if (best != null && isConvincing(best) && known.size() < PEAKS) {
            known.add(best);
        }
        return best;
    }

    /** Of two moves that fit about equally well, the shorter. */
    private @Nullable Move better(Patch patch, @Nullable Move best, Move other, double leastCorrelation) {
        if (other.correlation() < leastCorrelation
                || other.share() < LEAST_SHARE
                || other.share() * patch.size() < FEWEST_MATCHED) {
            return best;
        }
        return best == null
                        || other.merit() * nearness(other.x(), other.y()) > best.merit() * nearness(best.x(), best.y())
                ? other
                : best;
    }

    private double nearness(double x, double y) {
        return 1 / (1 + Math.sqrt(x * x + y * y) / Math.max(width, height));
    }

    /** The moves at which the directions of the patch's edges agree most with those of the edges that have gone. */
    private List<Point> peaks(Patch patch, int reach) {
        Rect box = patch.box;
        int step = reach > 24 ? 2 : 1;
        int margin = reach / step;
        int across = (box.width - 1) / step + 1;
        int down = (box.height - 1) / step + 1;
        float[] wanted = new float[2 * across * down];
        for (int i = 0; i < patch.size(); i++) {
            int cell = (patch.ys[i] - box.y) / step * across + (patch.xs[i] - box.x) / step;
            addDirection(after, patch.ys[i] * width + patch.xs[i], wanted, cell);
        }
        int left = box.x - step * Math.min(margin, (box.x + box.width / 2) / step);
        int top = box.y - step * Math.min(margin, (box.y + box.height / 2) / step);
        int columns = (box.x - left) / step + across + Math.min(margin, (width - box.x - box.width / 2) / step);
        int rows = (box.y - top) / step + down + Math.min(margin, (height - box.y - box.height / 2) / step);
        float[] around = new float[2 * columns * rows];
        int candidates = 0;
        for (int y = Math.max(0, top); y < Math.min(height, top + rows * step); y++) {
            for (int x = Math.max(0, left); x < Math.min(width, left + columns * step); x++) {
                if (changes.gone[y * width + x] != 0) {
                    addDirection(before, y * width + x, around, (y - top) / step * columns + (x - left) / step);
                    candidates++;
                }
            }
        }
        List<Point> peaks = new ArrayList<>();
        if (candidates >= LEAST_SHARE * patch.size()) {
            Mat agreement = mats.empty();
            Imgproc.matchTemplate(
                    field(rows, columns, around), field(down, across, wanted), agreement, Imgproc.TM_CCORR);
            for (int i = 0; i < PEAKS; i++) {
                Point peak = Core.minMaxLoc(agreement).maxLoc;
                peaks.add(new Point(box.x - left - peak.x * step, box.y - top - peak.y * step));
                Imgproc.circle(agreement, peak, 3, Scalar.all(0), Imgproc.FILLED);
            }
        }
        return peaks;
    }

    /** Steep edges count for more than gentle ones, but not in proportion. */
    private static void addDirection(Slopes slopes, int at, float[] field, int cell) {
        float weight = (float) (1 / Math.sqrt(slopes.steepness[at]));
        field[2 * cell] += weight * slopes.across[at];
        field[2 * cell + 1] += weight * slopes.down[at];
    }

    private Mat field(int rows, int columns, float[] values) {
        Mat field = mats.keep(new Mat(rows, columns, CvType.CV_32FC2));
        field.put(0, 0, values);
        return field;
    }

    /** Steps a pixel at a time to the best move near this one. */
    private Move climb(Patch patch, int x, int y) {
        Move best = fit(patch, x, y);
        for (int steps = 0; steps < 4; steps++) {
            Move from = best;
            for (int i = 0; i < 9; i++) {
                Move next = i == 4 ? from : fit(patch, from.x() + i % 3 - 1, from.y() + i / 3 - 1);
                best = next.merit() > best.merit() ? next : best;
            }
            if (best.equals(from)) {
                break;
            }
        }
        return best;
    }

    /** Compares the patch with the edges that have gone from this far back. A large one is sampled. */
    private Move fit(Patch patch, int x, int y) {
        double product = 0;
        double was = 1e-9;
        double is = 1e-9;
        int matched = 0;
        int tried = 0;
        for (int i = 0; i < patch.size(); i += 1 + patch.size() / 600, tried++) {
            int from = source(patch, i, x, y);
            if (from >= 0 && changes.gone[from] != 0) {
                int to = patch.ys[i] * width + patch.xs[i];
                product += before.across[from] * after.across[to] + before.down[from] * after.down[to];
                was += before.steepness[from] * before.steepness[from];
                is += after.steepness[to] * after.steepness[to];
                matched++;
            }
        }
        return new Move(x, y, (double) matched / tried, product / Math.sqrt(was * is));
    }

    private int source(Patch patch, int index, int x, int y) {
        int column = patch.xs[index] - x;
        int row = patch.ys[index] - y;
        return column < 0 || column >= width || row < 0 || row >= height ? -1 : row * width + column;
    }

    /** Accounts for the edges that a patch came from, and gives the length of its move to a fraction of a pixel. */
    private double take(Patch patch, Move move) {
        int[] matched = IntStream.range(0, patch.size())
                .filter(i -> source(patch, i, move.x(), move.y()) >= 0
                        && changes.gone[source(patch, i, move.x(), move.y())] != 0)
                .map(i -> patch.ys[i] * width + patch.xs[i])
                .toArray();
        if (matched.length < FEWEST_MATCHED) {
            return 0;
        }
        for (int at : matched) {
            changes.gone[at - move.y() * width - move.x()] = 0;
        }
        Patch moved = new Patch(matched, width);
        int x = move.x();
        int y = move.y();
        double here = correlation(moved, x, y);
        if ((x != 0 || y != 0) && 1 - here > IMPROVEMENT * (1 - correlation(moved, 0, 0))) {
            return 0;
        }
        double exactX = x + summit(correlation(moved, x - 1, y), here, correlation(moved, x + 1, y));
        double exactY = y + summit(correlation(moved, x, y - 1), here, correlation(moved, x, y + 1));
        return x == 0 && y == 0 ? 0 : moved.visibleLength(exactX, exactY, after);
    }

    /** Compares a patch with all of the earlier frame this far back. */
    private double correlation(Patch patch, int x, int y) {
        double product = 0;
        double was = 1e-9;
        double is = 1e-9;
        for (int i = 0; i < patch.size(); i++) {
            int from = source(patch, i, x, y);
            if (from >= 0) {
                int to = patch.ys[i] * width + patch.xs[i];
                product += before.across[from] * after.across[to] + before.down[from] * after.down[to];
                was += before.steepness[from] * before.steepness[from];
                is += after.steepness[to] * after.steepness[to];
            }
        }
        return product / Math.sqrt(was * is);
    }

    /** Where the parabola through three values, a step apart, is highest. */
    private static double summit(double left, double middle, double right) {
        double bend = 2 * middle - left - right;
        return bend < 1e-3 ? 0 : Math.max(-0.6, Math.min(0.6, (right - left) / (2 * bend)));
    }
}
