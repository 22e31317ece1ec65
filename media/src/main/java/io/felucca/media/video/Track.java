package io.felucca.media.video;

import io.felucca.api.Bytes;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.media.ffmpeg.Codec;
import io.felucca.media.ffmpeg.Container;
import java.util.Set;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacpp.BytePointer;

/** What it takes to decode a video track's packets after their container has been closed. */
record Track(
        int codec,
        int codecTag,
        Bytes setup,
        int width,
        int height,
        int delay,
        int colourSpace,
        int colourRange,
        Turn turn) {
    /** The most in a frame, whatever the settings allow. 8K has half as many. */
    static final long MOST_PIXELS = 64_000_000;

    /** Those whose key frames need nothing from earlier packets. */
    private static final Set<Integer> RESTARTABLE = Set.of(
            avcodec.AV_CODEC_ID_H264,
            avcodec.AV_CODEC_ID_HEVC,
            avcodec.AV_CODEC_ID_MPEG1VIDEO,
            avcodec.AV_CODEC_ID_MPEG2VIDEO,
            avcodec.AV_CODEC_ID_MPEG4,
            avcodec.AV_CODEC_ID_MSMPEG4V2,
            avcodec.AV_CODEC_ID_MSMPEG4V3,
            avcodec.AV_CODEC_ID_VP8,
            avcodec.AV_CODEC_ID_VP9,
            avcodec.AV_CODEC_ID_MJPEG);

    static AVStream select(Container container) {
        AVStream stream = container.select(avutil.AVMEDIA_TYPE_VIDEO);
        if (stream == null) {
            throw new FeluccaException(SqlState.BAD_DATA, "it has no video track");
        }
        return stream;
    }

    static Track of(AVCodecParameters track) {
        byte[] setup = new byte[track.extradata_size()];
        if (setup.length > 0) {
            track.extradata().get(setup);
        }
        return new Track(
                track.codec_id(),
                track.codec_tag(),
                Bytes.wrap(setup),
                track.width(),
                track.height(),
                track.video_delay(),
                track.color_space(),
                track.color_range(),
                Turn.of(track));
    }

    boolean restartsAtKeyFrames() {
        return RESTARTABLE.contains(codec);
    }

    Codec openCodec() {
        AVCodecParameters track = avcodec.avcodec_parameters_alloc();
        try {
            track.codec_type(avutil.AVMEDIA_TYPE_VIDEO).codec_id(codec).codec_tag(codecTag);
            track.width(width).height(height).video_delay(delay);
            track.color_space(colourSpace).color_range(colourRange);
            if (setup.length() > 0) {
                long room = (long) setup.length() + avcodec.AV_INPUT_BUFFER_PADDING_SIZE;
                track.extradata(new BytePointer(avutil.av_mallocz(room)).put(setup.array(), 0, setup.length()));
                track.extradata_size(setup.length());
            }
            return new Codec(track, MOST_PIXELS);
        } finally {
            avcodec.avcodec_parameters_free(track);
        }
    }
}
