package io.felucca.media.model;

import io.felucca.media.opencv.Tensor;
import java.util.ArrayList;
import java.util.List;

/** Where a detector's outputs have their boxes, scores and classes. */
sealed interface Layout {
    /** The values of the option {@code layout}. */
    enum Kind {
        ROWS,
        YOLOV5,
        YOLOV8,
        SSD,
        CAFFE
    }

    /** A box as the network gives it, in four numbers. */
    record Candidate(float a, float b, float c, float d, double score, int category) {
        static Candidate at(Grid grid, int row, int first, double score, int category) {
            return new Candidate(
                    grid.at(row, first),
                    grid.at(row, first + 1),
                    grid.at(row, first + 2),
                    grid.at(row, first + 3),
                    score,
                    category);
        }
    }

    Kind kind();

    /** How many classes have scores, or 0 if the outputs do not tell. */
    int classes();

    /** The boxes whose scores are over 0 and reach a threshold. */
    List<Candidate> read(List<Tensor> outputs, double threshold);

    private static boolean passes(double score, double threshold) {
        return score > 0 && (float) score >= (float) threshold;
    }

    /**
     * One output, with these numbers for each box.
     *
     * <pre>
     * rows     x1 y1 x2 y2 score [class]
     * yolov5   cx cy w h objectness, and a score for each class
     * yolov8   cx cy w h, and a score for each class
     * caffe    image class score x1 y1 x2 y2
     * </pre>
     *
     * @param turned whether each box is a column of the output, and not a row
     */
    record Single(Kind kind, int numbers, boolean turned) implements Layout {
        @Override
        public int classes() {
            return kind == Kind.YOLOV5 ? numbers - 5 : kind == Kind.YOLOV8 ? numbers - 4 : 0;
        }

        Grid grid(Tensor output) {
            return turned
                    ? Grid.withColumns(output, Math.max(1, output.values().length / numbers))
                            .turn()
                    : Grid.withColumns(output, numbers);
        }

        @Override
        public List<Candidate> read(List<Tensor> outputs, double threshold) {
            Grid grid = grid(outputs.get(0));
            List<Candidate> found = new ArrayList<>();
            for (int row = 0; row < grid.rows() && grid.columns() == numbers; row++) {
                int category = category(grid, row);
                double score = switch (kind) {
                    case YOLOV5 -> grid.at(row, 4) * (numbers > 5 ? grid.at(row, 5 + category) : 1);
                    case YOLOV8 -> grid.at(row, 4 + category);
                    case CAFFE -> grid.at(row, 2);
                    default -> grid.at(row, 4);
                };
                if (passes(score, threshold)) {
                    found.add(Candidate.at(grid, row, kind == Kind.CAFFE ? 3 : 0, score, category));
                }
            }
            return found;
        }

        private int category(Grid grid, int row) {
            return switch (kind) {
                case YOLOV5 -> grid.largest(row, 5) - 5;
                case YOLOV8 -> grid.largest(row, 4) - 4;
                case CAFFE -> Math.round(grid.at(row, 1));
                default -> numbers > 5 ? Math.round(grid.at(row, 5)) : 0;
            };
        }
    }

    /**
     * An output of boxes, one of scores, and perhaps one of classes, each given by its place among the outputs.
     *
     * @param categories -1 if there is none
     * @param perBox the scores of each box: 1, or one for each class
     * @param background whether the first of several scores is for "nothing here"
     */
    record Separate(int boxes, int scores, int categories, int perBox, boolean background) implements Layout {
        @Override
        public Kind kind() {
            return Kind.SSD;
        }

        @Override
        public int classes() {
            return categories < 0 ? perBox : 0;
        }

        @Override
        public List<Candidate> read(List<Tensor> outputs, double threshold) {
            Grid corners = Grid.withColumns(outputs.get(boxes), 4);
            Grid scored = Grid.withColumns(outputs.get(scores), perBox);
            Grid named = Grid.withColumns(outputs.get(categories < 0 ? scores : categories), 1);
            List<Candidate> found = new ArrayList<>();
            for (int row = 0; row < Math.min(corners.rows(), Math.min(scored.rows(), named.rows())); row++) {
                int best = scored.largest(row, background ? 1 : 0);
                if (passes(scored.at(row, best), threshold)) {
                    int category = categories < 0 ? best : Math.round(named.at(row, 0));
                    found.add(Candidate.at(corners, row, 0, scored.at(row, best), category));
                }
            }
            return found;
        }
    }
}
