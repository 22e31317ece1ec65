package io.felucca.media.video;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.media.decode.Pixels;
import io.felucca.media.ffmpeg.Codec;
import io.felucca.media.ffmpeg.Ffmpeg;
import io.felucca.media.ffmpeg.Scaler;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avcodec;

/**
 * Decodes a frame again from its {@link Group}. A few decoders stay where they stopped, so that going through a window of
 * old frames in order decodes each once.
 */
final class Replay {
    private static final int MOST_PARKED = 4;
    private static final Deque<Replay> PARKED = new ArrayDeque<>();

    private final Group group;
    private final Codec codec;
    private final Scaler scaler = new Scaler();
    private final AVPacket packet = avcodec.av_packet_alloc();
    private long nextPacket;
    private long lastFrame = -1;
    private boolean drained;

    private Replay(Group group) {
        this.group = group;
        this.codec = group.track().openCodec();
        this.nextPacket = group.first();
    }

    /** The upright pixels of the frame with this number, which came from the packet with that one. */
    static Pixels frame(Group group, long frame, long packet) {
        Replay replay = nearest(group, frame);
        boolean reusable = false;
        try {
            Pixels pixels = replay.advanceTo(packet);
            replay.lastFrame = frame;
            reusable = !replay.drained && group.size() > 1;
            return pixels;
        } finally {
            if (reusable) {
                park(replay);
            } else {
                replay.close();
            }
        }
    }

    private static Replay nearest(Group group, long frame) {
        synchronized (PARKED) {
            Replay best = PARKED.stream()
                    .filter(replay -> replay.group == group && replay.lastFrame < frame)
                    .max(Comparator.comparingLong(replay -> replay.lastFrame))
                    .orElse(null);
            if (best != null) {
                PARKED.remove(best);
                return best;
            }
        }
        return new Replay(group);
    }

    private static void park(Replay replay) {
        synchronized (PARKED) {
            PARKED.add(replay);
            if (PARKED.size() > MOST_PARKED) {
                PARKED.remove().close();
            }
        }
    }

    private Pixels advanceTo(long wanted) {
        while (true) {
            AVFrame frame = codec.receive();
            if (frame == null) {
                feed();
            } else if (Codec.tag(frame) == wanted) {
                byte[] bgr = scaler.toBgr(frame, frame.width(), frame.height());
                return group.track().turn().upright(bgr, frame.width(), frame.height());
            }
        }
    }

    private void feed() {
        if (drained) {
            throw new FeluccaException(SqlState.BAD_DATA, "a frame of a damaged video could not be decoded again");
        }
        byte[] data = group.packet(nextPacket);
        if (data == null) {
            drained = true;
            codec.send(null);
            return;
        }
        Ffmpeg.require(avcodec.av_new_packet(packet, data.length), "allocate a packet");
        packet.data().put(data, 0, data.length);
        codec.send(packet.flags(nextPacket == group.first() ? avcodec.AV_PKT_FLAG_KEY : 0), nextPacket++);
        avcodec.av_packet_unref(packet);
    }

    private void close() {
        codec.close();
        scaler.close();
        avcodec.av_packet_free(packet);
    }
}
