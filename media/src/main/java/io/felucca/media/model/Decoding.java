package io.felucca.media.model;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.media.detect.Box;
import io.felucca.media.model.Layout.Candidate;
import io.felucca.media.model.Layout.Kind;
import io.felucca.media.opencv.Tensor;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Turns a detector's outputs into labelled boxes, in the pixels of its input. */
final class Decoding {
    /** Only the best go on to suppression, which compares them in pairs. */
    private static final int MOST_CANDIDATES = 3000;

    private static final int MOST_BOXES = 300;

    /** Boxes that all lie within this are in fractions of the input: none in pixels is so small. */
    private static final double LARGEST_FRACTION = 2;

    /** An entry of Ultralytics' list of names, as in {0: 'person', 1: 'bicycle'}. */
    private static final Pattern NAME = Pattern.compile("(?<!\\d)\\d{1,9}: (['\"])(.{0,200}?)\\1");

    enum Form {
        XYXY,
        YXYX,
        XYWH,
        CXCYWH
    }

    enum Units {
        PIXELS,
        FRACTIONS
    }

    record Found(Box box, String label) {}

    private final Input input;
    private final Layout layout;
    private final List<String> labels;
    private final Form form;
    private final Optional<Units> units;
    private final double threshold;
    private final double overlap;

    /** The class of the first label. */
    private final int first;

    private Decoding(Input input, Layout layout, List<String> labels, ModelOptions options) {
        this.input = input;
        this.layout = layout;
        this.labels = labels;
        boolean yolo = layout.kind() == Kind.YOLOV5 || layout.kind() == Kind.YOLOV8;
        form = options.choice("box", Form.class).orElse(yolo ? Form.CXCYWH : Form.XYXY);
        units = options.choice("units", Units.class);
        threshold = options.fraction("threshold", 0.25);
        overlap = options.fraction("overlap", 0.45);
        first = layout instanceof Layout.Separate separate
                        && separate.background()
                        && labels.size() == layout.classes() - 1
                ? 1
                : 0;
        if (options.has("labels") && layout.classes() > 0 && first + labels.size() != layout.classes()) {
            throw options.bad(
                    "labels", "a name for each of the " + layout.classes() + " classes that " + this + " give");
        }
    }

    /**
     * The decoding for a network that gave these outputs, or empty if it is no detector.
     *
     * @throws FeluccaException if the options say that it is one
     */
    static Optional<Decoding> of(
            Input input, List<String> names, List<Tensor> sample, Map<String, String> metadata, ModelOptions options) {
        List<String> labels = options.has("labels")
                ? options.list("labels")
                : NAME.matcher(metadata.getOrDefault("names", ""))
                        .results()
                        .map(name -> name.group(2))
                        .toList();
        int cells = LayoutChoice.cells(input.width(), input.height());
        Optional<Layout> layout = new LayoutChoice(names, sample, options, labels.size(), cells).choose();
        if (layout.isEmpty() && ModelOptions.OF_DETECTORS.stream().anyMatch(options::has)) {
            throw new FeluccaException(
                    SqlState.BAD_OPTION,
                    "the options are a detector's, but the network's outputs, of the shapes "
                            + sample.stream().map(Tensor::shape).toList()
                            + (options.has("layout")
                                    ? ", do not fit that layout"
                                    : ", do not look like boxes and scores. Name their layout, as in layout = 'yolov8'."));
        }
        return layout.map(known -> new Decoding(input, known, labels, options));
    }

    /** The best first. A box that overlaps a better one with its label is left out. */
    List<Found> decode(List<Tensor> outputs) {
        List<Candidate> candidates = layout.read(outputs, threshold).stream()
                .filter(each -> Float.isFinite(each.a() + each.b() + each.c() + each.d()))
                .sorted(Comparator.comparingDouble(each -> -each.score()))
                .limit(MOST_CANDIDATES)
                .toList();
        boolean fractions = units.map(Units.FRACTIONS::equals)
                .orElseGet(() -> candidates.stream()
                        .allMatch(each -> Math.max(Math.max(each.a(), each.b()), Math.max(each.c(), each.d()))
                                <= LARGEST_FRACTION));
        List<Found> found = candidates.stream()
                .map(each -> new Found(
                        fractions ? box(each).scaled(input.width(), input.height()) : box(each),
                        label(each.category())))
                .filter(each -> each.box.width() > 0 && each.box.height() > 0)
                .toList();
        List<Found> kept =
                Box.strongest(found, Found::box, (a, b) -> a.label.equals(b.label) && a.box.overlap(b.box) > overlap);
        return kept.subList(0, Math.min(kept.size(), MOST_BOXES));
    }

    private Box box(Candidate c) {
        // By way of its text, a network's 0.9 stays 0.9, and does not become 0.89999997.
        double score = Math.min(1, Double.parseDouble(Float.toString((float) c.score())));
        return switch (form) {
            case XYXY -> new Box(c.a(), c.b(), c.c() - c.a(), c.d() - c.b(), score);
            case YXYX -> new Box(c.b(), c.a(), c.d() - c.b(), c.c() - c.a(), score);
            case XYWH -> new Box(c.a(), c.b(), c.c(), c.d(), score);
            case CXCYWH -> Box.around(c.a(), c.b(), c.c(), c.d(), score);
        };
    }

    private String label(int category) {
        return category >= first && category - first < labels.size()
                ? labels.get(category - first)
                : Integer.toString(category);
    }

    @Override
    public String toString() {
        return layout.kind().name().toLowerCase(Locale.ROOT) + " outputs";
    }
}
