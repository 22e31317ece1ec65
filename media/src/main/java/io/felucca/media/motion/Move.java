package io.felucca.media.motion;

/**
 * How well a patch fits the earlier frame, {@code x} and {@code y} pixels back.
 *
 * @param matched how many of its edges lie on edges that have gone. The rest may be background that was uncovered.
 * @param correlation of the slopes of those edges
 */
record Move(Patch patch, int x, int y, int matched, double correlation) {
    static final int FEWEST_MATCHED = 20;
    static final double LEAST_SHARE = 0.25;

    double share() {
        return (double) matched / patch.size();
    }

    /** For choosing between moves of one patch. */
    double merit() {
        return correlation * correlation * correlation * Math.sqrt(share());
    }

    /** Whether there is no need to look further. */
    boolean isConvincing() {
        return correlation >= 0.85 && share() >= 0.5;
    }

    /**
     * Few edges fit well by chance more often than many.
     *
     * @param caution how much more correlation to ask for than usual
     */
    boolean isBeyondChance(double caution) {
        double usual = Math.max(0.7, 0.95 - 0.075 * Math.log((double) matched / FEWEST_MATCHED));
        return matched >= FEWEST_MATCHED && share() >= LEAST_SHARE && correlation >= Math.min(0.97, usual + caution);
    }

    double length() {
        return Math.hypot(x, y);
    }
}
