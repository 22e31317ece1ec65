package io.felucca.media.motion;

import org.opencv.core.Rect;

/** Neighbouring edge pixels of a frame, which are taken to move together. */
final class Patch {
    final int[] xs;
    final int[] ys;
    final Rect box;

    /** The pixels are numbered row by row, and given in order. */
    Patch(int[] pixels, int width) {
        xs = new int[pixels.length];
        ys = new int[pixels.length];
        int left = width;
        int right = 0;
        for (int i = 0; i < pixels.length; i++) {
            xs[i] = pixels[i] % width;
            ys[i] = pixels[i] / width;
            left = Math.min(left, xs[i]);
            right = Math.max(right, xs[i]);
        }
        box = new Rect(left, ys[0], right - left + 1, ys[ys.length - 1] - ys[0] + 1);
    }

    int size() {
        return xs.length;
    }

    /** The number in a frame of one of these pixels. */
    int pixel(int index, Slopes frame) {
        return ys[index] * frame.width + xs[index];
    }

    /** The same before a move, or -1 if it was outside the frame. */
    int source(int index, int x, int y, Slopes frame) {
        int column = xs[index] - x;
        int row = ys[index] - y;
        return column < 0 || column >= frame.width || row < 0 || row >= frame.height ? -1 : row * frame.width + column;
    }

    /** The length of a move. A straight edge shows only the part of it that goes across the edge. */
    double visibleLength(double x, double y, Slopes slopes) {
        double xx = 0;
        double xy = 0;
        double yy = 0;
        for (int i = 0; i < xs.length; i++) {
            int at = pixel(i, slopes);
            xx += slopes.across[at] * slopes.across[at];
            xy += slopes.across[at] * slopes.down[at];
            yy += slopes.down[at] * slopes.down[at];
        }
        boolean straight = Math.hypot(xx - yy, 2 * xy) > 0.97 * (xx + yy);
        double normal = Math.atan2(2 * xy, xx - yy) / 2;
        return straight ? Math.abs(x * Math.cos(normal) + y * Math.sin(normal)) : Math.hypot(x, y);
    }
}
