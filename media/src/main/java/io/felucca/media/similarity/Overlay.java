package io.felucca.media.similarity;

import static io.felucca.media.similarity.Thumbnail.SIDE;

/**
 * Lays a thumbnail over the part of another that it may have been cut from, and moves that part's four sides until the
 * two agree best (Lucas and Kanade's method, taking the two directions separately).
 */
final class Overlay {
    /** A move of fewer pixels than this is not worth another look. */
    private static final double SETTLED = 0.02;

    /** No side moves more pixels than this at once, since slopes say little about what is further away. */
    private static final double LONGEST_MOVE = 1;

    /** A pair that correlates less than this at the first look will not turn out to be a copy. */
    private static final double HOPELESS = 0.5;

    /** The squared slope that rounding and compression leave in a flat area. */
    private static final double NOISE = 0.1;

    /** Pixels at the rim were blurred with what a crop has lost. */
    private static final int RIM = 2;

    private static final int SAMPLES = (SIDE - 2 * RIM) * (SIDE - 2 * RIM);

    /** Of the blur in a thumbnail, in squared pixels. */
    private static final double BLUR_VARIANCE = 0.95;

    private final byte[] whole;
    private final byte[] part;
    private final float[] cut = new float[SIDE * SIDE];
    private final float[] piece = new float[SIDE * SIDE];
    private final float[] amounts = new float[SIDE];
    private Span across;
    private Span down;

    Overlay(byte[] whole, byte[] part, Span across, Span down) {
        this.whole = whole;
        this.part = part;
        this.across = across;
        this.down = down;
    }

    /** The best correlation of the two pictures' slopes that was found. */
    double correlation(int mostMoves) {
        double best = 0;
        for (int move = 0; ; move++) {
            cutOut();
            for (int i = 0; i < part.length; i++) {
                piece[i] = part[i] & 0xFF;
            }
            evenOutBlur(across, 1, SIDE);
            evenOutBlur(down, SIDE, 1);
            Fit fit = fit();
            best = Math.max(best, fit.correlation());
            if (move == mostMoves || best < HOPELESS) {
                return best;
            }
            Span nextAcross = fit.across().improve(across, fit.gain());
            Span nextDown = fit.down().improve(down, fit.gain());
            if (isSettled(across, nextAcross) && isSettled(down, nextDown)) {
                return best;
            }
            across = nextAcross;
            down = nextDown;
        }
    }

    private static boolean isSettled(Span before, Span after) {
        return Math.max(Math.abs(after.start() - before.start()), Math.abs(after.end() - before.end())) * SIDE
                < SETTLED;
    }

    /** Stretches the present spans of the whole to a thumbnail's size. */
    private void cutOut() {
        int[] lefts = new int[SIDE];
        float[] shares = new float[SIDE];
        for (int x = 0; x < SIDE; x++) {
            double place = inside(across.place(x, SIDE));
            lefts[x] = (int) place;
            shares[x] = (float) (place - lefts[x]);
        }
        float[] line = new float[SIDE];
        for (int y = 0; y < SIDE; y++) {
            double place = inside(down.place(y, SIDE));
            int above = SIDE * (int) place;
            float share = (float) (place - (int) place);
            for (int x = 0; x < SIDE; x++) {
                int top = whole[above + x] & 0xFF;
                line[x] = top + share * ((whole[above + SIDE + x] & 0xFF) - top);
            }
            for (int x = 0; x < SIDE; x++) {
                float left = line[lefts[x]];
                cut[y * SIDE + x] = left + shares[x] * (line[lefts[x] + 1] - left);
            }
        }
    }

    /** Stretching and interpolation blur the cut. Sharpens it and blurs the part, in one direction, until they meet. */
    private void evenOutBlur(Span span, int step, int lineStep) {
        double stretch = 1 / (span.end() - span.start());
        for (int i = 1; i < SIDE - 1; i++) {
            double place = inside(span.place(i, SIDE));
            double share = place - (int) place;
            amounts[i] = (float) ((BLUR_VARIANCE + share * (1 - share)) * stretch * stretch - BLUR_VARIANCE) / 4;
        }
        for (int line = 0; line < SIDE; line++) {
            float cutBefore = cut[line * lineStep];
            float pieceBefore = piece[line * lineStep];
            for (int i = 1; i < SIDE - 1; i++) {
                int at = line * lineStep + i * step;
                float cutHere = cut[at];
                float pieceHere = piece[at];
                cut[at] += amounts[i] * (2 * cutHere - cutBefore - cut[at + step]);
                piece[at] -= amounts[i] * (2 * pieceHere - pieceBefore - piece[at + step]);
                cutBefore = cutHere;
                pieceBefore = pieceHere;
            }
        }
    }

    private static double inside(double place) {
        return Math.max(0, Math.min(SIDE - 1.000001, place));
    }

    private record Fit(double correlation, double gain, Drift across, Drift down) {}

    private Fit fit() {
        Drift sideways = new Drift();
        Drift upwards = new Drift();
        double product = NOISE * SAMPLES;
        double cutEnergy = product;
        double partEnergy = product;
        for (int y = RIM; y < SIDE - RIM; y++) {
            for (int x = RIM; x < SIDE - RIM; x++) {
                int at = y * SIDE + x;
                float c = cut[at];
                float cutX = cut[at + 1] - cut[at - 1];
                float cutY = cut[at + SIDE] - cut[at - SIDE];
                float partX = piece[at + 1] - piece[at - 1];
                float partY = piece[at + SIDE] - piece[at - SIDE];
                product += cutX * partX + cutY * partY;
                cutEnergy += cutX * cutX + cutY * cutY;
                partEnergy += partX * partX + partY * partY;
                // A shift changes a slope by the curvature times the shift.
                sideways.add(x, cut[at + 1] + cut[at - 1] - 2 * c, cutX, partX);
                upwards.add(y, cut[at + SIDE] + cut[at - SIDE] - 2 * c, cutY, partY);
            }
        }
        return new Fit(
                product / Math.sqrt(cutEnergy * partEnergy), Math.sqrt(cutEnergy / partEnergy), sideways, upwards);
    }

    /** For one direction, the least-squares evidence on how far each line of pixels is out of place. */
    private static final class Drift {
        private final float[] weight = new float[SIDE];
        private final float[] cutPull = new float[SIDE];
        private final float[] partPull = new float[SIDE];

        void add(int line, float curvature, float cutSlope, float partSlope) {
            weight[line] += curvature * curvature;
            cutPull[line] += curvature * cutSlope;
            partPull[line] += curvature * partSlope;
        }

        /** Moves the span's ends; a line between them moves with each in proportion to its nearness. */
        Span improve(Span span, double gain) {
            double startStart = NOISE * SAMPLES / 8;
            double endEnd = startStart;
            double startEnd = 0;
            double startPull = 0;
            double endPull = 0;
            for (int line = RIM; line < SIDE - RIM; line++) {
                double end = (line + 0.5) / SIDE;
                double start = 1 - end;
                // Slopes were taken over two pixels.
                double pull = (gain * partPull[line] - cutPull[line]) / 2;
                startStart += weight[line] * start * start;
                startEnd += weight[line] * start * end;
                endEnd += weight[line] * end * end;
                startPull += pull * start;
                endPull += pull * end;
            }
            double determinant = startStart * endEnd - startEnd * startEnd;
            double pixel = (span.end() - span.start()) / SIDE;
            return new Span(
                    span.start() + pixel * limit((startPull * endEnd - endPull * startEnd) / determinant),
                    span.end() + pixel * limit((endPull * startStart - startPull * startEnd) / determinant));
        }

        private static double limit(double move) {
            return Math.max(-LONGEST_MOVE, Math.min(LONGEST_MOVE, move));
        }
    }
}
