package io.felucca.media.model;

import io.felucca.media.opencv.Tensor;
import java.util.List;
import java.util.Optional;
import java.util.function.DoublePredicate;

/** A network's output as rows and columns. */
final class Grid {
    private final float[] values;
    private final int rows;
    private final int columns;
    private final boolean turned;

    private Grid(float[] values, int rows, int columns, boolean turned) {
        this.values = values;
        this.rows = rows;
        this.columns = columns;
        this.turned = turned;
    }

    /** The output by its last two axes that are longer than 1, or empty if it has more. A lone axis is one row. */
    static Optional<Grid> of(Tensor output) {
        List<Integer> axes = output.shape().stream().filter(size -> size != 1).toList();
        int columns = axes.isEmpty() ? 1 : axes.get(axes.size() - 1);
        return axes.size() > 2 || columns == 0 ? Optional.empty() : Optional.of(withColumns(output, columns));
    }

    static Grid withColumns(Tensor output, int columns) {
        return new Grid(output.values(), output.values().length / columns, columns, false);
    }

    /** The same with rows for columns. */
    Grid turn() {
        return new Grid(values, /* rows= */ columns, /* columns= */ rows, !turned);
    }

    int rows() {
        return rows;
    }

    int columns() {
        return columns;
    }

    float at(int row, int column) {
        return values[turned ? column * rows + row : row * columns + column];
    }

    /** The column with a row's largest number, among those from {@code first} on. */
    int largest(int row, int first) {
        int best = first;
        for (int column = first + 1; column < columns; column++) {
            best = at(row, column) > at(row, best) ? column : best;
        }
        return best;
    }

    /** Whether all numbers in the columns from {@code first} and before {@code end} pass a test. */
    boolean all(int first, int end, DoublePredicate test) {
        for (int row = 0; row < rows; row++) {
            for (int column = first; column < end; column++) {
                if (!test.test(at(row, column))) {
                    return false;
                }
            }
        }
        return true;
    }

    boolean areScores(int first, int end) {
        return all(first, end, value -> value >= 0 && value <= 1.001);
    }

    boolean areWhole(int column) {
        return all(column, column + 1, value -> value == Math.rint(value));
    }
}
