package io.felucca.media.sound;

import java.util.ArrayList;
import java.util.List;

/**
 * A series of rows of numbers, in bounded space. When it is full, neighbours are merged, and from then on each row is
 * the mean of twice as many.
 */
final class Timeline {
    private static final int MOST_ROWS = 2048;

    private final List<float[]> sums = new ArrayList<>();
    private int span = 1;
    private int inLast = 1;

    void add(float[] row) {
        if (inLast == span) {
            if (sums.size() == MOST_ROWS) {
                halve();
            }
            sums.add(new float[row.length]);
            inLast = 0;
        }
        addTo(sums.get(sums.size() - 1), row);
        inLast++;
    }

    private void halve() {
        for (int i = 0; i < MOST_ROWS / 2; i++) {
            sums.set(i, sums.get(2 * i));
            addTo(sums.get(i), sums.get(2 * i + 1));
        }
        sums.subList(MOST_ROWS / 2, MOST_ROWS).clear();
        span *= 2;
    }

    private static void addTo(float[] sum, float[] row) {
        for (int i = 0; i < row.length; i++) {
            sum[i] += row[i];
        }
    }

    float[][] rows() {
        float[][] rows = new float[sums.size()][];
        for (int at = 0; at < rows.length; at++) {
            rows[at] = sums.get(at).clone();
            for (int i = 0; i < rows[at].length; i++) {
                rows[at][i] /= at == rows.length - 1 ? inLast : span;
            }
        }
        return rows;
    }
}
