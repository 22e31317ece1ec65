package io.felucca.media.video;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.media.ffmpeg.Container;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avutil;

/** A video's upright size, its length, and how many frames it stores. */
record VideoHeader(int width, int height, long millis, long frames) {
    /** Decodes the first frame and goes through the packets of the rest, since what a file says of itself may be wrong. */
    static VideoHeader read(byte[] bytes) {
        try (FrameReader first = new FrameReader(Container.open(bytes, Track.MOST_PIXELS), Track.MOST_PIXELS);
                Container container = Container.open(bytes, Track.MOST_PIXELS)) {
            first.requireFirst();
            Timeline timeline = new Timeline(Track.select(container));
            double start = Double.POSITIVE_INFINITY;
            double end = Double.NEGATIVE_INFINITY;
            long frames = 0;
            boolean whole = true;
            for (AVPacket packet = container.next(); packet != null; packet = container.next()) {
                whole = (packet.flags() & avcodec.AV_PKT_FLAG_CORRUPT) == 0;
                if ((packet.flags() & avcodec.AV_PKT_FLAG_DISCARD) == 0) {
                    long stamp = packet.pts() != avutil.AV_NOPTS_VALUE ? packet.pts() : packet.dts();
                    double from = stamp != avutil.AV_NOPTS_VALUE ? stamp * timeline.tick() : frames == 0 ? 0 : end;
                    double length = timeline.seconds(packet.duration());
                    start = Math.min(start, from);
                    end = Math.max(end, from + length);
                    frames++;
                }
            }
            if (container.damage() != null || !whole) {
                throw new FeluccaException(
                        SqlState.BAD_DATA, whole ? String.valueOf(container.damage()) : "the file is cut short");
            } else if (frames == 1 && container.format().equals("jpeg_pipe")) {
                throw new FeluccaException(SqlState.BAD_DATA, "this is a JPEG image, not a video");
            }
            return new VideoHeader(
                    first.width(), first.height(), Math.max(1, Math.round(1000 * (end - start))), frames);
        }
    }
}
