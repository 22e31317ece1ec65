package io.felucca.media.video;

import io.felucca.api.Encoded;
import io.felucca.media.decode.Pixels;
import io.felucca.media.ffmpeg.Codec;
import io.felucca.media.image.Images;
import java.util.HashSet;
import java.util.Set;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avutil;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a decoder's packets in {@link Group}s, so that its frames need not hold their pixels. A frame does hold them
 * wherever a {@link Replay} might give others: after damage, and far from a key frame.
 */
final class Recorder {
    private static final int MOST_PACKETS = 600;
    private static final long MOST_BYTES = 16 << 20;
    private static final long FRAME_OVERHEAD_BYTES = 400;

    private final Track track;
    private final Set<Long> keyPackets = new HashSet<>();
    private Group group;
    private long nextPacket = 1;
    private long lastDamaged;
    private long lastShown;
    private boolean possible;
    private boolean startsAtKeyFrame;

    Recorder(Track track) {
        this.track = track;
        this.group = new Group(track, nextPacket);
        this.possible = track.restartsAtKeyFrames();
    }

    /** Takes a packet on its way to the decoder, and returns its number. */
    long record(AVPacket packet) {
        possible &= avcodec.av_packet_side_data_get(
                        packet.side_data(), packet.side_data_elems(), avcodec.AV_PKT_DATA_NEW_EXTRADATA)
                == null;
        if (group.size() >= MOST_PACKETS || group.bytes() >= MOST_BYTES) {
            group = new Group(track, nextPacket);
            startsAtKeyFrame = false;
            keyPackets.clear();
        }
        if (possible) {
            byte[] data = new byte[packet.size()];
            packet.data().get(data);
            group.add(data);
            if ((packet.flags() & avcodec.AV_PKT_FLAG_KEY) != 0) {
                keyPackets.add(nextPacket);
            }
        }
        return nextPacket++;
    }

    /** Says that one of the packets so far did not decode cleanly. */
    void noteDamage() {
        lastDamaged = nextPacket - 1;
    }

    /** Takes each frame as it leaves the decoder. */
    void show(AVFrame frame) {
        long packet = Codec.tag(frame);
        boolean key = keyPackets.remove(packet)
                && (frame.flags() & AVFrame.AV_FRAME_FLAG_KEY) != 0
                && frame.pict_type() == avutil.AV_PICTURE_TYPE_I;
        if (key && group.packet(packet) != null) {
            group = group.from(packet);
            startsAtKeyFrame = true;
        } else if (packet == lastShown) {
            // A replay could not tell two frames of one packet apart.
            startsAtKeyFrame = false;
        }
        lastShown = packet;
    }

    /** The frame that was shown last, as an image. */
    Encoded image(long number, Pixels pixels) {
        long packet = lastShown;
        Group source = intactGroup();
        if (source == null || source.packet(packet) == null) {
            return Images.of(pixels);
        }
        long share = FRAME_OVERHEAD_BYTES + source.bytes() / source.size();
        return Images.of(pixels, share, () -> Replay.frame(source, number, packet));
    }

    private @Nullable Group intactGroup() {
        return possible && startsAtKeyFrame && lastDamaged < group.first() ? group : null;
    }
}
