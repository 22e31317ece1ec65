package io.felucca.media.video;

import io.felucca.media.decode.Header;
import io.felucca.media.decode.Pixels;
import io.felucca.media.opencv.Mats;
import org.opencv.core.Core;
import org.opencv.core.Mat;
import org.opencv.core.Size;
import org.opencv.imgproc.Imgproc;

/** The size of a clip, which H.264 needs to be even, and neither tiny nor much over 4K. */
record Screen(int width, int height) {
    private static final int SHORTEST_SIDE = 16;
    private static final double LONGEST_SIDE = 4096;
    private static final double MOST_PIXELS = 4096 * 2160;

    static Screen holding(Header image) {
        double scale = Math.min(
                Math.min(1, LONGEST_SIDE / Math.max(image.width(), image.height())),
                Math.sqrt(MOST_PIXELS / image.pixels()));
        return new Screen(side(image.uprightWidth() * scale), side(image.uprightHeight() * scale));
    }

    private static int side(double length) {
        return Math.max(SHORTEST_SIDE, ((int) Math.round(length) + 1) / 2 * 2);
    }

    /** An odd picture repeats its last row or column. One of another size is scaled to fit, between black bars. */
    byte[] show(Pixels picture) {
        if (picture.width() == width && picture.height() == height) {
            return picture.bgr();
        }
        try (Mats mats = new Mats()) {
            Mat colour = picture.colour(mats);
            boolean odd = (picture.width() + 1) / 2 * 2 == width && (picture.height() + 1) / 2 * 2 == height;
            if (!odd) {
                double scale = Math.min((double) width / picture.width(), (double) height / picture.height());
                Size size = new Size(
                        Math.max(1, Math.rint(picture.width() * scale)),
                        Math.max(1, Math.rint(picture.height() * scale)));
                Imgproc.resize(colour, colour, size, 0, 0, scale < 1 ? Imgproc.INTER_AREA : Imgproc.INTER_LINEAR);
            }
            int across = width - colour.cols();
            int down = height - colour.rows();
            Mat framed = mats.empty();
            int border = odd ? Core.BORDER_REPLICATE : Core.BORDER_CONSTANT;
            Core.copyMakeBorder(colour, framed, down / 2, down - down / 2, across / 2, across - across / 2, border);
            return Mats.bytes(framed);
        }
    }
}
