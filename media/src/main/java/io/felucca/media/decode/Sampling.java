package io.felucca.media.decode;

/** Which pixels a decoder keeps: every {@code across}-th of every {@code down}-th row, starting with the first. */
record Sampling(int across, int down) {
    static final Sampling ALL = new Sampling(1, 1);

    /** A reduced image keeps at least this many pixels along each side that has them, and fewer than twice as many. */
    private static final int REDUCED_SIDE = 768;

    static Sampling reducing(int width, int height) {
        return new Sampling(Math.max(1, width / REDUCED_SIDE), Math.max(1, height / REDUCED_SIDE));
    }

    int width(Header header) {
        return (header.width() - 1) / across + 1;
    }

    int height(Header header) {
        return (header.height() - 1) / down + 1;
    }
}
