package io.felucca.media.similarity;

/** A stretch of a picture's width or height, with both ends as fractions of it. */
record Span(double start, double end) {
    /** Where the centre of one of this span's {@code side} pixels lies, among the picture's own {@code side} pixels. */
    double place(int pixel, int side) {
        return start * side + (pixel + 0.5) * (end - start) - 0.5;
    }
}
