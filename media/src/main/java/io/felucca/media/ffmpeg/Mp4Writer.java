package io.felucca.media.ffmpeg;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVRational;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avformat;
import org.bytedeco.ffmpeg.global.avutil;
import org.jspecify.annotations.Nullable;

/** Writes H.264 in MP4, in memory and at a constant quality. Equal frames give equal bytes. */
public final class Mp4Writer implements AutoCloseable {
    private static final int MILLIS_PER_SECOND = 1000;
    private static final int KEY_FRAME_INTERVAL = 50;

    private final Storage.Memory file = new Storage.Memory(new byte[0]);
    private final Queue<Long> durations = new ArrayDeque<>();
    private final Callbacks callbacks = new Callbacks(file, true);
    private final AVFormatContext container = new AVFormatContext(null);
    private final AVFrame frame = avutil.av_frame_alloc();
    private final AVPacket packet = avcodec.av_packet_alloc();
    private final Scaler scaler = new Scaler();
    private final AVCodecContext encoder;
    private long millis;

    private Mp4Writer(AVCodec codec) {
        encoder = avcodec.avcodec_alloc_context3(codec);
    }

    /** Begins a video whose sides are even, from 16 to 4,096. */
    public static Mp4Writer open(int width, int height) {
        Ffmpeg.load();
        AVCodec codec = avcodec.avcodec_find_encoder_by_name("libopenh264");
        if (codec == null) {
            throw new FeluccaException(SqlState.UNSUPPORTED, "this build of FFmpeg lacks the OpenH264 encoder");
        }
        Mp4Writer writer = new Mp4Writer(codec);
        try {
            writer.startEncoder(codec, width, height);
            writer.startContainer();
            return writer;
        } catch (RuntimeException e) {
            writer.close();
            throw e;
        }
    }

    private void startEncoder(AVCodec codec, int width, int height) {
        frame.width(width).height(height).format(avutil.AV_PIX_FMT_YUV420P);
        frame.colorspace(avutil.AVCOL_SPC_SMPTE170M).color_range(avutil.AVCOL_RANGE_MPEG);
        Ffmpeg.require(avutil.av_frame_get_buffer(frame, 0), "allocate a frame");
        encoder.width(width).height(height).pix_fmt(frame.format());
        encoder.colorspace(frame.colorspace()).color_range(frame.color_range());
        encoder.gop_size(KEY_FRAME_INTERVAL).thread_count(1);
        encoder.flags(avcodec.AV_CODEC_FLAG_GLOBAL_HEADER | avcodec.AV_CODEC_FLAG_BITEXACT);
        encoder.time_base().num(1).den(MILLIS_PER_SECOND);
        // The rate only picks the level that the stream claims. Each frame has its own time.
        encoder.framerate().num(25).den(1);
        AVDictionary options = Ffmpeg.dictionary(Map.of("rc_mode", "off"));
        int code = avcodec.avcodec_open2(encoder, codec, options);
        avutil.av_dict_free(options);
        Ffmpeg.require(code, "start its H.264 encoder");
    }

    private void startContainer() {
        Ffmpeg.require(avformat.avformat_alloc_output_context2(container, null, "mp4", null), "start an MP4 file");
        container.pb(callbacks.context()).flags(container.flags() | AVFormatContext.AVFMT_FLAG_BITEXACT);
        AVStream track = avformat.avformat_new_stream(container, null);
        track.time_base(encoder.time_base());
        Ffmpeg.require(avcodec.avcodec_parameters_from_context(track.codecpar(), encoder), "start an MP4 file");
        AVDictionary options = Ffmpeg.dictionary(Map.of("video_track_timescale", Integer.toString(MILLIS_PER_SECOND)));
        int code = avformat.avformat_write_header(container, options);
        avutil.av_dict_free(options);
        Ffmpeg.require(code, "start an MP4 file");
    }

    /** Adds a frame of the video's size, which shows for a positive time. */
    public void add(byte[] bgr, long durationMillis) {
        Ffmpeg.require(avutil.av_frame_make_writable(frame), "allocate a frame");
        scaler.fromBgr(bgr, frame);
        durations.add(durationMillis);
        encode(frame.pts(millis));
        millis += durationMillis;
    }

    /** The whole file. */
    public byte[] finish() {
        encode(null);
        Ffmpeg.require(avformat.av_write_trailer(container), "finish an MP4 file");
        return file.toArray();
    }

    private void encode(@Nullable AVFrame next) {
        Ffmpeg.require(avcodec.avcodec_send_frame(encoder, next), "encode a frame");
        AVRational unit = container.streams(0).time_base();
        while (avcodec.avcodec_receive_packet(encoder, packet) >= 0) {
            avcodec.av_packet_rescale_ts(packet.duration(durations.remove()), encoder.time_base(), unit);
            Ffmpeg.require(avformat.av_write_frame(container, packet), "write a frame");
        }
    }

    @Override
    public void close() {
        scaler.close();
        avcodec.av_packet_free(packet);
        avutil.av_frame_free(frame);
        avcodec.avcodec_free_context(encoder);
        avformat.avformat_free_context(container);
        callbacks.close();
    }
}
