package io.felucca.media.motion;

import java.awt.Rectangle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Gathers the moves of patches into things that move as one, and drops each move that has a simpler explanation: that the
 * patch stood still, that it moved with something larger, or that a pan brought it into view.
 */
final class Bodies {
    /** A move must leave no more than this share of the disagreement that a simpler explanation does. */
    private static final double IMPROVEMENT = 0.5;

    /** Light that clips one colour can swap an edge's light and dark sides where it stands. */
    private static final double REVERSED = -0.98;

    /** Moves that differ by no more pixels than this are one body's. */
    private static final int SLACK = 1;

    private final Slopes before;
    private final Slopes after;
    private final List<Body> bodies = new ArrayList<>();

    private static final class Body {
        private final Move first;
        private int edges;
        private double lengths;
        private final Rectangle box = new Rectangle(-1, -1);

        Body(Move first) {
            this.first = first;
        }

        void add(Patch patch, double length) {
            edges += patch.size();
            lengths += patch.size() * length;
            box.add(new Rectangle(patch.box.x, patch.box.y, patch.box.width, patch.box.height));
        }

        double length() {
            return lengths / edges;
        }

        /** On a repeating background, the part that a body uncovers looks as if it came from where the body is now. */
        boolean isWakeOf(Body other) {
            return other.length() < length()
                    && first.x() * other.first.x() + first.y() * other.first.y() < 0
                    && origin().intersects(other.box)
                    && other.origin().intersects(box);
        }

        private Rectangle origin() {
            return new Rectangle(box.x - first.x(), box.y - first.y(), box.width, box.height);
        }
    }

    /** Each move's patch has only the edges that matched. */
    Bodies(Slopes before, Slopes after, List<Move> moves) {
        this.before = before;
        this.after = after;
        moves.stream().sorted(Comparator.comparingInt(move -> -move.matched())).forEach(this::add);
    }

    /** In pixels. */
    double longestMove() {
        return bodies.stream()
                .filter(body -> bodies.stream().noneMatch(body::isWakeOf))
                .mapToDouble(Body::length)
                .max()
                .orElse(0);
    }

    private void add(Move move) {
        double misfit = 1 - correlation(move.patch(), move.x(), move.y());
        double still = correlation(move.patch(), 0, 0);
        if (misfit >= IMPROVEMENT * (1 - still) || still < REVERSED) {
            return;
        }
        for (Body body : bodies) {
            if (Math.abs(body.first.x() - move.x()) <= SLACK && Math.abs(body.first.y() - move.y()) <= SLACK) {
                body.add(move.patch(), length(move));
                return;
            }
        }
        if (bodies.stream().noneMatch(body -> explains(body, move.patch(), misfit))) {
            Body body = new Body(move);
            body.add(move.patch(), length(move));
            bodies.add(body);
        }
    }

    private boolean explains(Body body, Patch patch, double misfit) {
        int x = body.first.x();
        int y = body.first.y();
        int outside = 0;
        for (int i = 0; i < patch.size(); i++) {
            outside += patch.source(i, x, y, before) < 0 ? 1 : 0;
        }
        boolean pan = body.box.width > after.width / 2 && Correlation.isPan(before, after, x, y);
        double other = correlation(patch, x, y);
        return (pan && outside > patch.size() / 4) || other > 0.95 || misfit >= IMPROVEMENT * (1 - other);
    }

    /** To a fraction of a pixel. */
    private double length(Move move) {
        Patch patch = move.patch();
        int x = move.x();
        int y = move.y();
        double here = correlation(patch, x, y);
        return patch.visibleLength(
                x + summit(correlation(patch, x - 1, y), here, correlation(patch, x + 1, y)),
                y + summit(correlation(patch, x, y - 1), here, correlation(patch, x, y + 1)),
                after);
    }

    /** Where the parabola through three values, a step apart, is highest. */
    private static double summit(double left, double middle, double right) {
        double bend = 2 * middle - left - right;
        return bend < 1e-3 ? 0 : Math.max(-0.6, Math.min(0.6, (right - left) / (2 * bend)));
    }

    private double correlation(Patch patch, int x, int y) {
        Correlation correlation = new Correlation(before, after);
        for (int i = 0; i < patch.size(); i++) {
            int from = patch.source(i, x, y, before);
            if (from >= 0) {
                correlation.add(from, patch.pixel(i, after));
            }
        }
        return correlation.value();
    }
}
