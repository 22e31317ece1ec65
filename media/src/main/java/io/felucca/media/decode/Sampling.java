package io.felucca.media.decode;

/** Which pixels a decoder keeps: every {@code across}-th of every {@code down}-th row, starting with the first. */
record Sampling(int across, int down) {
    static final Sampling ALL = new Sampling(1, 1);

    int width(Header header) {
        return (header.width() - 1) / across + 1;
    }

    int height(Header header) {
        return (header.height() - 1) / down + 1;
    }
}
