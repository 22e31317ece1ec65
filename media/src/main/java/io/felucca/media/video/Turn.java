package io.felucca.media.video;

import io.felucca.media.decode.Pixels;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacketSideData;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.javacpp.IntPointer;

/** How stored frames are turned and mirrored for display. The mirrors apply after rows and columns are exchanged. */
record Turn(boolean sideways, boolean mirrorAcross, boolean mirrorDown) {
    private static final Turn NONE = new Turn(false, false, false);

    /** The nearest to a track's display matrix, which shows the point (p, q) at (ap + cq, bp + dq). */
    static Turn of(AVCodecParameters track) {
        AVPacketSideData matrix = avcodec.av_packet_side_data_get(
                track.coded_side_data(), track.nb_coded_side_data(), avcodec.AV_PKT_DATA_DISPLAYMATRIX);
        if (matrix == null || matrix.size() < 9L * Integer.BYTES) {
            return NONE;
        }
        IntPointer cells = new IntPointer(matrix.data());
        double a = cells.get(0);
        double b = cells.get(1);
        double c = cells.get(3);
        double d = cells.get(4);
        return Math.abs(b) + Math.abs(c) > Math.abs(a) + Math.abs(d)
                ? new Turn(true, c < 0, b < 0)
                : new Turn(false, a < 0, d < 0);
    }

    Pixels upright(byte[] bgr, int storedWidth, int storedHeight) {
        if (equals(NONE)) {
            return Pixels.ofBgr(storedWidth, storedHeight, bgr);
        }
        int width = sideways ? storedHeight : storedWidth;
        int height = sideways ? storedWidth : storedHeight;
        int across = sideways ? 3 * storedWidth : 3;
        int down = sideways ? 3 : 3 * storedWidth;
        int step = mirrorAcross ? -across : across;
        byte[] turned = new byte[bgr.length];
        int to = 0;
        for (int y = 0; y < height; y++) {
            int from = (mirrorDown ? height - 1 - y : y) * down + (mirrorAcross ? width - 1 : 0) * across;
            for (int x = 0; x < width; x++, from += step) {
                turned[to++] = bgr[from];
                turned[to++] = bgr[from + 1];
                turned[to++] = bgr[from + 2];
            }
        }
        return Pixels.ofBgr(width, height, turned);
    }
}
