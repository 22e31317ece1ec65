package io.felucca.media.opencv;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.opencv.core.Mat;
import org.opencv.core.MatOfInt;
import org.opencv.core.MatOfRect;
import org.opencv.core.Rect;
import org.opencv.core.Size;
import org.opencv.objdetect.CascadeClassifier;

/** One of the cascade classifiers that the build copies from OpenCV. It is loaded at its first use. Thread-safe. */
public final class Cascade {
    private final Pool<CascadeClassifier> classifiers;

    /** A place where the cascade fired, and in how many nearly equal windows. */
    public record Hit(int x, int y, int width, int height, int votes) {}

    /** @param name a file that this module's pom lists, without its {@code .xml} */
    public Cascade(String name) {
        classifiers = new Pool<>(() -> load(name));
    }

    /**
     * Searches a grey picture.
     *
     * @param step the ratio between one size of window and the next
     * @param leastVotes at least 2
     * @param smallest the least width and height of a window
     * @param largest the greatest
     */
    public List<Hit> search(Mat grey, double step, int leastVotes, int smallest, int largest) {
        return classifiers.use(classifier -> {
            try (Mats mats = new Mats()) {
                MatOfRect places = new MatOfRect();
                MatOfInt votes = new MatOfInt();
                mats.keep(places);
                mats.keep(votes);
                Size least = new Size(smallest, smallest);
                classifier.detectMultiScale2(
                        grey, places, votes, step, leastVotes - 1, 0, least, new Size(largest, largest));
                List<Hit> hits = new ArrayList<>();
                for (Rect place : places.toArray()) {
                    int count = (int) votes.get(hits.size(), 0)[0];
                    hits.add(new Hit(place.x, place.y, place.width, place.height, count));
                }
                return hits;
            }
        });
    }

    /** OpenCV's Java interface reads a cascade only from a file. */
    private static CascadeClassifier load(String name) {
        try (InputStream xml = Cascade.class.getResourceAsStream("cascades/" + name + ".xml")) {
            if (xml == null) {
                throw new IOException("it is not in felucca-media's jar, where Maven's build puts it");
            }
            Path copy = Files.createTempFile("felucca-", ".xml");
            try {
                try (OutputStream out = Files.newOutputStream(copy)) {
                    xml.transferTo(out);
                }
                CascadeClassifier classifier = new CascadeClassifier(copy.toString());
                if (classifier.empty()) {
                    throw new IOException("OpenCV cannot read its copy, " + copy);
                }
                return classifier;
            } finally {
                Files.delete(copy);
            }
        } catch (IOException e) {
            throw new FeluccaException(
                    SqlState.RESOURCES, "the cascade " + name + " could not be loaded: " + e.getMessage(), e);
        }
    }
}
