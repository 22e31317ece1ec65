package io.felucca.media.ffmpeg;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avutil;
import org.jspecify.annotations.Nullable;

/** A decoder of one track, which works on its caller's thread. Take all its frames before sending the next packet. */
public final class Codec implements AutoCloseable {
    private final AVCodecContext context;
    private final AVFrame frame;
    private int failures;
    private boolean closed;

    /** @throws FeluccaException with {@link SqlState#BAD_DATA} if the track cannot be decoded */
    public Codec(AVCodecParameters track, long maxPixels) {
        AVCodec codec = avcodec.avcodec_find_decoder(track.codec_id());
        String name = avcodec.avcodec_get_name(track.codec_id()).getString();
        if (codec == null) {
            throw new FeluccaException(SqlState.BAD_DATA, "its codec, " + name + ", is not supported");
        }
        context = avcodec.avcodec_alloc_context3(codec);
        frame = avutil.av_frame_alloc();
        int code = avcodec.avcodec_parameters_to_context(context, track);
        context.max_pixels(pixelLimit(maxPixels))
                .thread_count(1)
                .flags(context.flags() | avcodec.AV_CODEC_FLAG_COPY_OPAQUE);
        if (code < 0 || avcodec.avcodec_open2(context, codec, (AVDictionary) null) < 0) {
            close();
            throw new FeluccaException(SqlState.BAD_DATA, "its " + name + " track is damaged");
        }
    }

    /** FFmpeg counts the padding of each row too, so the exact limit is for the caller to apply. */
    static long pixelLimit(long maxPixels) {
        long limit = Math.min(maxPixels, Integer.MAX_VALUE);
        return Math.min(limit + limit / 4 + (1 << 16), Integer.MAX_VALUE);
    }

    /** Takes a packet, or null after the last. One that cannot be decoded is counted and passed over. */
    public void send(@Nullable AVPacket packet) {
        int code = avcodec.avcodec_send_packet(context, packet);
        failures += code < 0 && code != avutil.AVERROR_EOF ? 1 : 0;
    }

    /** Sends a packet with a positive number, which its frame will have as its {@link #tag}. */
    public void send(AVPacket packet, long tag) {
        send(packet.opaque(new Token(tag)));
    }

    /** The number that the frame's packet was sent with, or 0. */
    public static long tag(AVFrame frame) {
        return frame.opaque() == null ? 0 : frame.opaque().address();
    }

    /** The next frame, which lasts until the next call, or null if that needs another packet. */
    public @Nullable AVFrame receive() {
        int code = avcodec.avcodec_receive_frame(context, frame);
        failures += code < 0 && code != avutil.AVERROR_EOF && code != avutil.AVERROR_EAGAIN() ? 1 : 0;
        return code < 0 ? null : frame;
    }

    /** How many packets could not be decoded. */
    public int failures() {
        return failures;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            avutil.av_frame_free(frame);
            avcodec.avcodec_free_context(context);
        }
    }
}
