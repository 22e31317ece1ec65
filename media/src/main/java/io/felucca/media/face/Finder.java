package io.felucca.media.face;

import io.felucca.api.Encoded;
import io.felucca.media.detect.Box;
import io.felucca.media.image.Images;
import java.util.ArrayList;
import java.util.List;

/** Finds faces in two stages: searches propose places, and an examiner judges each. Thread-safe. */
final class Finder {
    private static final double FOUND = 0.5;
    private static final double DOUBTFUL = 0.25;
    private static final double CERTAIN = 0.7;

    /** The least width over height of a picture that may be one head, and the greatest. */
    private static final double NARROWEST_PORTRAIT = 0.55;

    private static final double WIDEST_PORTRAIT = 1.25;

    /** A head that covers this much of a picture leaves no room for another. */
    private static final double FILLS_PORTRAIT = 0.45;

    private static final int SMALLEST_PICTURE = 12;

    private final List<Search> searches;
    private final Examiner examiner;
    private final Encoded.Derivation<List<Face>> sightings = this::look;

    Finder(List<Search> searches, Examiner examiner) {
        this.searches = searches;
        this.examiner = examiner;
    }

    /** The faces, the surest first. A value is searched once. */
    List<Face> faces(Encoded image) {
        return image.get(sightings).stream().filter(Finder::isFound).toList();
    }

    /** The same, but a picture in the shape of a portrait gets the benefit of the doubt. */
    List<Face> subjects(Encoded image) {
        return image.get(sightings);
    }

    private List<Face> look(Encoded image) {
        try (Scene scene = new Scene(Images.pixels(image))) {
            Box all = scene.bounds();
            if (Math.min(all.width(), all.height()) < SMALLEST_PICTURE) {
                return List.of();
            }
            double shape = all.width() / all.height();
            Face portrait = Face.ofHead(all);
            if (shape >= NARROWEST_PORTRAIT && shape <= WIDEST_PORTRAIT) {
                portrait = examinePortrait(scene, portrait);
            }
            if (isFound(portrait) && portrait.head().intersection(all) >= FILLS_PORTRAIT * all.area()) {
                return List.of(portrait);
            }
            List<Face> faces = search(scene, portrait);
            return faces.isEmpty() && portrait.score() > DOUBTFUL ? List.of(portrait) : faces;
        }
    }

    /** The picture may show the whole head, or only from the brows to the chin. */
    private Face examinePortrait(Scene scene, Face wholeHead) {
        Face loose = examiner.examine(scene, wholeHead);
        if (loose.score() > CERTAIN) {
            return loose;
        }
        Face tight = examiner.examine(scene, wholeHead.moved(0, -0.1).grown(1.35));
        return tight.score() > loose.score() ? tight : loose;
    }

    private List<Face> search(Scene scene, Face portrait) {
        List<Face> found = new ArrayList<>(isFound(portrait) ? List.of(portrait) : List.of());
        for (Search search : searches) {
            for (Face candidate : search.candidates(scene)) {
                if (found.stream().noneMatch(candidate::isNear)) {
                    Face examined = examiner.examine(scene, candidate);
                    if (isFound(examined)) {
                        found.add(examined);
                    }
                }
            }
        }
        return List.copyOf(Box.strongest(found, Face::head, Face::collides));
    }

    private static boolean isFound(Face face) {
        return face.score() > FOUND;
    }
}
