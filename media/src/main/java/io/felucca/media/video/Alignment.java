package io.felucca.media.video;

/**
 * Slides the shorter of two videos along the longer, and compares them frame by frame where they agree best. Their mean
 * pictures over the overlap are the scene, and what is left of each frame is the movement.
 */
final class Alignment {
    private static final int PROBES = 24;
    private static final int MOST_OFFSETS = 1500;

    /** How much of the shorter video may hang over an end of the longer. */
    private static final double OVERHANG = 0.3;

    /** What a copy loses for covering none of the longer video, so that a whole one ranks before an excerpt. */
    private static final double PARTIAL_PENALTY = 0.15;

    /** The factor for a copy whose frames are played faster or slower. */
    private static final double RETIMED = 0.97;

    private Alignment() {}

    /** From 0 to 1, and the same in either order. */
    static double similarity(Storyboard a, Storyboard b) {
        double aligned = best(a, b, 1);
        double ratio = b.frameMillis() / a.frameMillis();
        if (Math.abs(Math.log(ratio)) > 0.01) {
            aligned = Math.max(
                    aligned, RETIMED * (ratio > 1 ? best(a, b, ratio) : best(b, a, a.frameMillis() / b.frameMillis())));
        }
        // The frames of a very long video are too far apart to be matched.
        boolean sparse =
                Math.max(a.millis() / a.size(), b.millis() / b.size()) > 2 * Math.max(a.frameMillis(), b.frameMillis());
        double score = aligned * a.gist().colourAgreement(b.gist());
        return sparse ? Math.max(score, a.gist().similarity(b.gist())) : score;
    }

    /** With the first video slowed by this factor. */
    private static double best(Storyboard a, Storyboard b, double slowing) {
        Playback first = new Playback(a, slowing);
        Playback second = new Playback(b, 1);
        return Math.max(
                first.millis() <= second.millis() ? slide(first, second) : 0,
                second.millis() <= first.millis() ? slide(second, first) : 0);
    }

    private static double slide(Playback shorter, Playback longer) {
        double from = -OVERHANG * shorter.millis();
        double to = longer.millis() - (1 - OVERHANG) * shorter.millis();
        double step = Math.max(Math.min(shorter.gap(), longer.gap()), (to - from) / MOST_OFFSETS);
        double best = 0;
        for (long i = (long) Math.ceil(from / step); i * step <= to; i++) {
            best = Math.max(best, compare(shorter, longer, i * step));
        }
        return best;
    }

    /** With the start of the shorter video at this time of the longer. */
    private static double compare(Playback shorter, Playback longer, double offset) {
        double start = Math.max(0, -offset);
        double overlap = Math.min(shorter.millis(), longer.millis() - offset) - start;
        double[] meanA = new double[Storyboard.CELLS];
        double[] meanB = new double[Storyboard.CELLS];
        long aa = 0;
        long bb = 0;
        long ab = 0;
        for (int probe = 0; probe < PROBES; probe++) {
            double time = start + overlap * (probe + 0.5) / PROBES;
            byte[] first = shorter.at(time);
            byte[] second = longer.at(time + offset);
            for (int cell = 0; cell < Storyboard.CELLS; cell++) {
                long a = first[cell] & 0xFF;
                long b = second[cell] & 0xFF;
                meanA[cell] += (double) a / PROBES;
                meanB[cell] += (double) b / PROBES;
                aa += a * a;
                bb += b * b;
                ab += a * b;
            }
        }
        double movement =
                covariance(ab, meanA, meanB) / Math.sqrt(covariance(aa, meanA, meanA) * covariance(bb, meanB, meanB));
        double scene = Gist.correlation(Gist.pattern(meanA, 3 * Gist.NOISE), Gist.pattern(meanB, 3 * Gist.NOISE));
        return Gist.score(scene, Math.max(0, Math.min(1, movement)))
                * (1 - PARTIAL_PENALTY * (1 - overlap / longer.millis()));
    }

    /** Over time, as a mean of the cells'. Noise is added, so that two still videos agree. */
    private static double covariance(long products, double[] meanA, double[] meanB) {
        double sum = (double) products / PROBES;
        for (int cell = 0; cell < Storyboard.CELLS; cell++) {
            sum -= meanA[cell] * meanB[cell];
        }
        return sum / Storyboard.CELLS + Gist.NOISE * Gist.NOISE;
    }

    private record Playback(Storyboard board, double slowing) {
        double millis() {
            return board.millis() * slowing;
        }

        double gap() {
            return millis() / board.size();
        }

        byte[] at(double millis) {
            return board.at(millis / slowing);
        }
    }
}
