package io.felucca.media.motion;

import io.felucca.media.opencv.Mats;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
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

    /** A move of up to this many pixels leaves an edge partly where it was. */
    private static final int EDGE_WIDTH = 4;

    /** A short move may fit less well than usual, and a long one must fit better if there are others to be taken for it. */
    private static final double NEAR_CAUTION = -0.08;

    private static final double CROWD_CAUTION = 0.21;

    /** The share of the longer side from which a move counts as long. */
    private static final double CROWD_LENGTH = 0.12;

    private static final int PEAKS = 3;

    private final Slopes before;
    private final Slopes after;
    private final Changes changes;
    private final Mats mats;
    private final int width;
    private final int height;

    /** The moves that have been convincing. In a pan, the first serves all the other patches. */
    private final List<Move> known = new ArrayList<>();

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
        double crowding = Math.max(0, Math.min(1, (patches.size() - 2) / 3.0));
        ToDoubleFunction<Move> farCaution =
                move -> !move.isBeyondChance(0) || Correlation.isPan(before, after, move.x(), move.y())
                        ? 0
                        : CROWD_CAUTION * crowding * Math.min(1, move.length() / (CROWD_LENGTH * side));
        @Nullable Move[] near = new Move[patches.size()];
        for (int i = 0; i < near.length; i++) {
            near[i] = search(patches.get(i), (int) Math.ceil(NEAR * side), move -> NEAR_CAUTION);
        }
        List<Move> taken = new ArrayList<>();
        for (Move move : near) {
            if (move != null && move.isConvincing()) {
                take(move, taken);
            }
        }
        for (int i = 0; i < near.length; i++) {
            Move best = near[i];
            if (best == null || !best.isConvincing()) {
                Move far = search(patches.get(i), (int) (FAR * side), farCaution);
                best = far == null || (best != null && far.merit() < 1.2 * best.merit()) ? best : far;
                if (best != null) {
                    Patch rest = take(best, taken);
                    // A long move may have been that of a repeating background, and the rest the thing in front of it.
                    Move other = rest == null || best.length() <= NEAR * side
                            ? null
                            : search(rest, (int) (FAR * side), move -> CROWD_CAUTION / 2);
                    if (other != null) {
                        take(other, taken);
                    }
                }
            }
        }
        return new Bodies(before, after, taken).longestMove();
    }

    /** The best move of up to {@code reach} pixels either way, or a known one, unless chance could have given it. */
    private @Nullable Move search(Patch patch, int reach, ToDoubleFunction<Move> caution) {
        Move best = null;
        for (Move guess : known) {
            best = better(best, climb(patch, guess.x(), guess.y()), move -> 0);
        }
        if (best != null && best.isConvincing() && best.correlation() > 0.95) {
            return best;
        }
        best = better(best, climb(patch, 0, 0), caution);
        for (Point peak : peaks(patch, reach)) {
            best = better(best, climb(patch, (int) peak.x, (int) peak.y), caution);
        }
        if (best != null && best.isConvincing() && known.size() < PEAKS) {
            known.add(best);
        }
        return best;
    }

    /** Of two moves that fit about equally well, the shorter. */
    private @Nullable Move better(@Nullable Move best, Move other, ToDoubleFunction<Move> caution) {
        if (!other.isBeyondChance(caution.applyAsDouble(other))) {
            return best;
        }
        return best == null || other.merit() * nearness(other) > best.merit() * nearness(best) ? other : best;
    }

    private double nearness(Move move) {
        return 1 / (1 + move.length() / Math.max(width, height));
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
            addDirection(after, patch.pixel(i, after), wanted, cell);
        }
        int left = box.x - step * Math.min(margin, (box.x + box.width / 2) / step);
        int top = box.y - step * Math.min(margin, (box.y + box.height / 2) / step);
        int columns = (box.x - left) / step + across + Math.min(margin, (width - box.x - box.width / 2) / step);
        int rows = (box.y - top) / step + down + Math.min(margin, (height - box.y - box.height / 2) / step);
        float[] around = new float[2 * columns * rows];
        int candidates = 0;
        for (int y = Math.max(0, top); y < Math.min(height, top + rows * step); y++) {
            for (int x = Math.max(0, left); x < Math.min(width, left + columns * step); x++) {
                if (changes.gone[y * width + x] == Changes.WHOLLY) {
                    addDirection(before, y * width + x, around, (y - top) / step * columns + (x - left) / step);
                    candidates++;
                }
            }
        }
        List<Point> peaks = new ArrayList<>();
        if (candidates >= Move.LEAST_SHARE * patch.size()) {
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
        Correlation correlation = new Correlation(before, after);
        int stride = 1 + patch.size() / 400;
        int matched = 0;
        for (int i = 0; i < patch.size(); i += stride) {
            int from = goneFrom(patch, i, x, y);
            if (from >= 0) {
                correlation.add(from, patch.pixel(i, after));
                matched += stride;
            }
        }
        return new Move(patch, x, y, matched, correlation.value());
    }

    /** The pixel that one of a patch's edges could have come from by this move, or -1. */
    private int goneFrom(Patch patch, int index, int x, int y) {
        int from = patch.source(index, x, y, before);
        int least = x * x + y * y <= EDGE_WIDTH * EDGE_WIDTH ? Changes.IN_STRENGTH : Changes.WHOLLY;
        return from >= 0 && changes.gone[from] >= least ? from : -1;
    }

    /** Accounts for the edges that a patch came from. Returns the rest of the patch, if it is worth following. */
    private @Nullable Patch take(Move move, List<Move> taken) {
        Patch patch = move.patch();
        int[] rest = IntStream.range(0, patch.size())
                .filter(i -> goneFrom(patch, i, move.x(), move.y()) < 0)
                .map(i -> patch.pixel(i, after))
                .toArray();
        int[] matched = IntStream.range(0, patch.size())
                .filter(i -> goneFrom(patch, i, move.x(), move.y()) >= 0)
                .map(i -> patch.pixel(i, after))
                .toArray();
        if (matched.length >= Move.FEWEST_MATCHED) {
            for (int at : matched) {
                changes.gone[at - move.y() * width - move.x()] = 0;
            }
            taken.add(new Move(new Patch(matched, width), move.x(), move.y(), matched.length, move.correlation()));
        }
        return rest.length < Math.max(Move.FEWEST_MATCHED, Move.LEAST_SHARE * patch.size())
                ? null
                : new Patch(rest, width);
    }
}
