package io.felucca.media.face;

import io.felucca.media.opencv.Mats;
import java.util.ArrayList;
import java.util.List;
import org.opencv.core.Core;
import org.opencv.core.Mat;

/**
 * Counts the windows that fire around a candidate: of both cascades, upright and tilted, direct and in a mirror. A face
 * passes in many of these views, while a chance pattern passes in few.
 */
final class CascadeExaminer implements Examiner {
    private static final double SURROUNDINGS = 1.5;
    private static final int PATCH = 48;
    private static final int SMALLEST_WINDOW = 24;
    private static final int LARGEST_WINDOW = 40;
    private static final double STEP = 1.1;
    private static final double TILT = Math.toRadians(14);

    /** The count that scores 0.5. */
    private static final double ENOUGH_VOTES = 17;

    @Override
    public Face examine(Scene scene, Face candidate) {
        Face square = candidate.grown(SURROUNDINGS);
        List<Face> votes = new ArrayList<>(votes(scene, square));
        if (votes.size() > 1) {
            votes.addAll(votes(scene, square.turned(TILT)));
            votes.addAll(votes(scene, square.turned(-TILT)));
        }
        return Votes.count(votes).stream()
                .findFirst()
                .map(face -> face.withScore(face.score() / (face.score() + ENOUGH_VOTES)))
                .orElse(candidate.withScore(0));
    }

    private static List<Face> votes(Scene scene, Face square) {
        List<Face> votes = new ArrayList<>();
        try (Mats mats = new Mats()) {
            Mat patch = scene.greyPatch(square, PATCH, mats);
            for (boolean mirrored : new boolean[] {false, true}) {
                for (FaceCascade cascade : List.of(FaceCascade.HAAR, FaceCascade.LBP)) {
                    for (Face hit : cascade.windows(patch, STEP, SMALLEST_WINDOW, LARGEST_WINDOW)) {
                        double x = mirrored ? PATCH - hit.x() : hit.x();
                        votes.add(square.locate(new Face(x / PATCH, hit.y() / PATCH, hit.side() / PATCH, 0, 1)));
                    }
                }
                Core.flip(patch, patch, 1);
            }
        }
        return votes;
    }
}
