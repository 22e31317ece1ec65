package io.felucca.media.face;

import io.felucca.media.opencv.Mats;
import java.util.ArrayList;
import java.util.List;
import org.opencv.core.Core;
import org.opencv.core.Mat;

/**
 * Slides a cascade over the picture. One window that fires makes a candidate.
 *
 * @param longestSide a larger picture is shrunk to this
 * @param smallest the least window, in pixels of the shrunk picture
 * @param step the ratio between one size of window and the next
 */
record CascadeSearch(FaceCascade cascade, int longestSide, int smallest, double step) implements Search {
    /** Lets a window hang over the edge, as it must for a face that touches it. */
    private static final int MARGIN = 8;

    @Override
    public List<Face> candidates(Scene scene) {
        double scale = Math.min(1, (double) longestSide / scene.longestSide());
        try (Mats mats = new Mats()) {
            Mat grey = mats.empty();
            Core.copyMakeBorder(scene.grey(scale, mats), grey, MARGIN, MARGIN, MARGIN, MARGIN, Core.BORDER_REPLICATE);
            List<Face> windows = new ArrayList<>();
            for (Face hit : cascade.windows(grey, step, smallest, longestSide)) {
                windows.add(new Face((hit.x() - MARGIN) / scale, (hit.y() - MARGIN) / scale, hit.side() / scale, 0, 1));
            }
            return Votes.count(windows);
        }
    }
}
