package io.felucca.media.face;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A detector fires many times around each face. This merges its answers. */
final class Votes {
    private Votes() {}

    /** One face for each group of near ones: their weighted mean, with the sum of their scores. The best is first. */
    static List<Face> count(List<Face> votes) {
        List<Face> groups = new ArrayList<>();
        for (Face vote : votes) {
            int group = 0;
            while (group < groups.size() && !groups.get(group).isNear(vote)) {
                group++;
            }
            if (group == groups.size()) {
                groups.add(vote);
            } else {
                groups.set(group, merge(groups.get(group), vote));
            }
        }
        groups.sort(Comparator.comparingDouble(Face::score).reversed());
        return groups;
    }

    static Face merge(Face a, Face b) {
        double total = a.score() + b.score();
        double share = b.score() / total;
        return new Face(
                a.x() + share * (b.x() - a.x()),
                a.y() + share * (b.y() - a.y()),
                a.side() + share * (b.side() - a.side()),
                a.tilt() + share * (b.tilt() - a.tilt()),
                total);
    }
}
