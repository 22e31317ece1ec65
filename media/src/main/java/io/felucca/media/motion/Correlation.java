package io.felucca.media.motion;

/** How alike the slopes at some pairs of pixels of two frames are, whatever the frames' contrasts. */
final class Correlation {
    private final Slopes before;
    private final Slopes after;
    private double product;
    private double was = 1e-9;
    private double is = 1e-9;

    Correlation(Slopes before, Slopes after) {
        this.before = before;
        this.after = after;
    }

    /** Whether most of the picture has moved this far. */
    static boolean isPan(Slopes before, Slopes after, int x, int y) {
        Correlation correlation = new Correlation(before, after);
        for (int row = Math.max(0, y); row < after.height + Math.min(0, y); row += 3) {
            for (int column = Math.max(0, x); column < after.width + Math.min(0, x); column += 3) {
                correlation.add((row - y) * after.width + column - x, row * after.width + column);
            }
        }
        return correlation.value() > 0.7;
    }

    void add(int from, int to) {
        product += before.across[from] * after.across[to] + before.down[from] * after.down[to];
        was += before.steepness[from] * before.steepness[from];
        is += after.steepness[to] * after.steepness[to];
    }

    /** From -1 to 1. */
    double value() {
        return product / Math.sqrt(was * is);
    }
}
