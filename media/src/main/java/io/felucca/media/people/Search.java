package io.felucca.media.people;

import io.felucca.media.decode.Pixels;
import io.felucca.media.detect.Box;
import io.felucca.media.opencv.Mats;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.opencv.core.Mat;

/**
 * Looks for people of each height in turn. A person draws hits at neighbouring places and heights, and clutter seldom
 * does, so hits are grouped, and a group's support is the sum of their margins. That is multiplied by a second
 * classifier's margin, so that both must agree.
 */
enum Search {
    FAST(58, 1.33, 1.1, "HOG at coarse scales"),
    ACCURATE(52, 1.1, 3, "HOG at fine scales");

    /** A larger picture is first shrunk to this many pixels, which bounds the time. */
    private static final double MOST_PIXELS = 1280 * 720;

    private static final double LEAST_MARGIN = -0.3;
    private static final double SAME_GROUP = 0.35;

    /** A box with this much of it within a better one, or the reverse, is a part of the same person. */
    private static final double SAME_PERSON = 0.65;

    private static final double LEAST_SECOND_MARGIN = 0.5;

    private final double shortest;
    private final double step;
    private final double enough;
    private final String method;

    /**
     * @param shortest the first height, in pixels
     * @param step from each height to the next
     * @param enough the product that scores 0.5. It follows the number of heights, so that the searches score alike.
     */
    Search(double shortest, double step, double enough, String method) {
        this.shortest = shortest;
        this.step = step;
        this.enough = enough;
        this.method = method;
    }

    String method() {
        return method;
    }

    /** The people, the surest first. Every score is over 0.5. */
    List<Box> find(Pixels picture) {
        double shrink = Math.min(1, Math.sqrt(MOST_PIXELS / ((double) picture.width() * picture.height())));
        try (Mats mats = new Mats()) {
            Mat grey = picture.grey(mats, (int) Math.ceil(shrink * Math.max(picture.width(), picture.height())));
            List<Box> hits = new ArrayList<>();
            for (double height = shortest; height < 1.2 * grey.rows(); height *= step) {
                hits.addAll(Template.INRIA.scan(grey, height, LEAST_MARGIN));
            }
            List<Box> people = groups(hits).stream()
                    .map(Search::merge)
                    .map(box -> box.withScore(box.score() * (secondMargin(grey, box) - LEAST_SECOND_MARGIN)))
                    .filter(box -> box.score() > enough)
                    .map(box -> box.withScore(box.score() / (box.score() + enough))
                            .scaled((double) picture.width() / grey.cols(), (double) picture.height() / grey.rows()))
                    .toList();
            return Box.strongest(
                    people, box -> box, (a, b) -> a.intersection(b) > SAME_PERSON * Math.min(a.area(), b.area()));
        }
    }

    /** Each hit joins the first group whose best hit it overlaps. */
    private static List<List<Box>> groups(List<Box> hits) {
        hits.sort(Comparator.comparingDouble(hit -> -hit.score()));
        List<List<Box>> groups = new ArrayList<>();
        for (Box hit : hits) {
            groups.stream()
                    .filter(group -> group.get(0).overlap(hit) > SAME_GROUP)
                    .findFirst()
                    .ifPresentOrElse(group -> group.add(hit), () -> groups.add(new ArrayList<>(List.of(hit))));
        }
        return groups;
    }

    /** The mean of a group, leaning to its best hits, with its support for a score. */
    private static Box merge(List<Box> group) {
        double support = 0;
        double weights = Double.MIN_NORMAL;
        double x = 0;
        double y = 0;
        double width = 0;
        double height = 0;
        for (Box hit : group) {
            double margin = hit.score() - LEAST_MARGIN;
            double weight = margin * margin;
            support += margin;
            weights += weight;
            x += weight * hit.x();
            y += weight * hit.y();
            width += weight * hit.width();
            height += weight * hit.height();
        }
        return new Box(x / weights, y / weights, width / weights, height / weights, support);
    }

    /** The second classifier's best margin at a box. */
    private static double secondMargin(Mat grey, Box box) {
        double reach = box.height() / 4;
        int left = (int) Math.max(0, box.x() - reach);
        int top = (int) Math.max(0, box.y() - reach);
        int right = (int) Math.min(grey.cols(), box.x() + box.width() + reach);
        int bottom = (int) Math.min(grey.rows(), box.y() + box.height() + reach);
        double best = LEAST_SECOND_MARGIN;
        if (right <= left || bottom <= top) {
            return best;
        }
        try (Mats mats = new Mats()) {
            Mat around = mats.keep(grey.submat(top, bottom, left, right));
            Box within = new Box(box.x() - left, box.y() - top, box.width(), box.height(), 0);
            for (double size : new double[] {0.9, 1, 1.1}) {
                for (Box hit : Template.DAIMLER.scan(around, size * box.height(), LEAST_SECOND_MARGIN)) {
                    best = hit.overlap(within) > 0.55 ? Math.max(best, hit.score()) : best;
                }
            }
        }
        return best;
    }
}
