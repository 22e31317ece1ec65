package io.felucca.media.face;

import io.felucca.media.opencv.Cascade;
import java.util.Comparator;
import java.util.List;
import org.opencv.core.Mat;

/** A cascade for faces seen from the front, and how its windows frame them. */
final class FaceCascade {
    static final FaceCascade HAAR = new FaceCascade("haarcascade_frontalface_alt2", 1.03, 0.065);
    static final FaceCascade LBP = new FaceCascade("lbpcascade_frontalface", 1.03, 0.065);

    private final Cascade cascade;
    private final double growth;
    private final double drop;

    /**
     * @param growth the side of a {@link Face}, in windows
     * @param drop how far its centre is below the window's, in windows
     */
    private FaceCascade(String name, double growth, double drop) {
        this.cascade = new Cascade(name);
        this.growth = growth;
        this.drop = drop;
    }

    /** Every window that fires, with a score of 1. They are sorted, as OpenCV's threads find them in any order. */
    List<Face> windows(Mat grey, double step, int smallest, int largest) {
        return cascade.search(grey, step, 1, smallest, largest).stream()
                .map(hit -> new Face(hit.x() + hit.width() / 2.0, hit.y() + hit.height() / 2.0, hit.width(), 0, 1))
                .map(window -> window.moved(0, drop).grown(growth))
                .sorted(Comparator.comparingDouble(Face::side)
                        .thenComparingDouble(Face::y)
                        .thenComparingDouble(Face::x))
                .toList();
    }
}
