package io.felucca.media.model;

import io.felucca.media.model.Layout.Kind;
import io.felucca.media.opencv.Tensor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Tells a detector's layout from its outputs for a test picture. Shapes are not enough, as six numbers for each box fit
 * three layouts, so scores must also lie from 0 to 1, classes be whole, and corners be in order.
 *
 * @param labels how many the model has, or 0
 * @param cells the places in YOLO's three grids, for this size of input
 */
record LayoutChoice(List<String> names, List<Tensor> sample, ModelOptions options, int labels, int cells) {
    static int cells(int width, int height) {
        return IntStream.of(8, 16, 32)
                .map(stride -> ((width + stride - 1) / stride) * ((height + stride - 1) / stride))
                .sum();
    }

    Optional<Layout> choose() {
        Optional<Kind> given = options.choice("layout", Kind.class);
        Optional<Layout> separate = given.orElse(Kind.SSD) == Kind.SSD ? separate(given.isPresent()) : Optional.empty();
        return separate.or(() -> Grid.of(sample.get(0)).flatMap(grid -> single(grid, given)));
    }

    private Optional<Layout> single(Grid grid, Optional<Kind> given) {
        List<Layout.Single> fitting = new ArrayList<>();
        for (Kind kind : given.map(List::of).orElse(List.of(Kind.values()))) {
            // Where all else is equal, the way that each kind is usually exported comes first.
            for (boolean turned : List.of(kind == Kind.YOLOV8, kind != Kind.YOLOV8)) {
                Grid boxes = turned ? grid.turn() : grid;
                if (hasRoom(kind, boxes.columns()) && (given.isPresent() || looksLike(kind, boxes, turned))) {
                    fitting.add(new Layout.Single(kind, boxes.columns(), turned));
                }
            }
        }
        return fitting.stream().max(Comparator.comparingInt(this::evidence)).map(Layout.class::cast);
    }

    private static boolean hasRoom(Kind kind, int numbers) {
        return switch (kind) {
            case ROWS -> numbers == 5 || numbers == 6;
            case YOLOV5, YOLOV8 -> numbers >= 5;
            case CAFFE -> numbers == 7;
            case SSD -> false;
        };
    }

    private boolean looksLike(Kind kind, Grid boxes, boolean turned) {
        int numbers = boxes.columns();
        // One row with no axis of its own is an embedding or a classifier's scores.
        if (boxes.rows() == 1 && sample.get(0).shape().size() < 3 && kind != Kind.ROWS) {
            return false;
        }
        return switch (kind) {
            case ROWS ->
                !turned && boxes.areScores(4, 5) && (numbers == 5 || boxes.areWhole(5)) && areCorners(boxes, 0);
            case CAFFE ->
                !turned
                        && boxes.all(0, 1, image -> image == 0 || image == -1)
                        && boxes.areWhole(1)
                        && boxes.areScores(2, 3)
                        && areCorners(boxes, 3);
            case YOLOV5, YOLOV8 -> boxes.areScores(4, numbers);
            case SSD -> false;
        };
    }

    private static boolean areCorners(Grid grid, int first) {
        return IntStream.range(0, grid.rows())
                .allMatch(row -> grid.at(row, first + 2) >= grid.at(row, first)
                        && grid.at(row, first + 3) >= grid.at(row, first + 1));
    }

    /** Each sign outweighs all of those after it. */
    private int evidence(Layout.Single layout) {
        Grid boxes = layout.grid(sample.get(0));
        Kind kind = layout.kind();
        boolean yolo = kind == Kind.YOLOV5 || kind == Kind.YOLOV8;
        boolean[] signs = {
            yolo && boxes.rows() == (kind == Kind.YOLOV5 ? 3 * cells : cells) && boxes.rows() > boxes.columns(),
            !yolo,
            yolo && boxes.areScores(4, boxes.columns()),
            labels > 0 && layout.classes() == labels,
            !layout.read(sample, 0).isEmpty(),
            layout.turned() == (kind == Kind.YOLOV8),
            boxes.rows() >= boxes.columns()
        };
        int evidence = 0;
        for (boolean sign : signs) {
            evidence = 2 * evidence + (sign ? 1 : 0);
        }
        return evidence;
    }

    private Optional<Layout> separate(boolean trusted) {
        int boxes = find(
                List.of("box", "loc"),
                i -> Grid.of(sample.get(i)).map(grid -> grid.columns() == 4).orElse(false));
        int count = boxes < 0 ? 0 : size(boxes) / 4;
        if (count == 0) {
            return Optional.empty();
        }
        IntPredicate scored = i -> i != boxes
                && size(i) > 0
                && size(i) % count == 0
                && (trusted || column(i).areScores(0, 1));
        // Classes 0 and 1 would also pass for scores.
        boolean fractions = IntStream.range(0, sample.size())
                .anyMatch(scored.and(i -> !column(i).areWhole(0)));
        int scores = find(
                List.of("score", "conf", "prob"),
                scored.and(i -> !fractions || !column(i).areWhole(0)));
        if (scores < 0) {
            return Optional.empty();
        }
        int perBox = size(scores) / count;
        int categories = find(
                List.of("label", "class"),
                i -> i != boxes
                        && i != scores
                        && perBox == 1
                        && size(i) == count
                        && column(i).areWhole(0));
        boolean background = options.word("background", List.of("true", "false"))
                .map(Boolean::parseBoolean)
                .orElseGet(() -> labels == perBox - 1 || sumToOne(Grid.withColumns(sample.get(scores), perBox)));
        return Optional.of(new Layout.Separate(boxes, scores, categories, perBox, background && perBox > 1));
    }

    /** A softmax can say "nothing here" only with a class for that. */
    private static boolean sumToOne(Grid scores) {
        return IntStream.range(0, scores.rows())
                .mapToDouble(row -> IntStream.range(0, scores.columns())
                        .mapToDouble(column -> scores.at(row, column))
                        .sum())
                .allMatch(sum -> Math.abs(sum - 1) < 0.001);
    }

    /** The output that fits, or -1. Of several, it is the first with a telling name, or else the first. */
    private int find(List<String> words, IntPredicate fits) {
        return IntStream.range(0, sample.size())
                .filter(fits)
                .boxed()
                .max(Comparator.comparing(
                        (Integer i) -> words.stream().anyMatch(names.get(i).toLowerCase(Locale.ROOT)::contains)))
                .orElse(-1);
    }

    private int size(int output) {
        return sample.get(output).values().length;
    }

    private Grid column(int output) {
        return Grid.withColumns(sample.get(output), 1);
    }
}
