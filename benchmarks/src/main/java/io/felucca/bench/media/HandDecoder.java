package io.felucca.bench.media;

import static org.bytedeco.ffmpeg.global.avcodec.av_packet_alloc;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_free;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_unref;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_alloc_context3;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_decoder;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_free_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_open2;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_parameters_to_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_receive_frame;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_send_packet;
import static org.bytedeco.ffmpeg.global.avformat.av_find_best_stream;
import static org.bytedeco.ffmpeg.global.avformat.av_read_frame;
import static org.bytedeco.ffmpeg.global.avformat.avformat_close_input;
import static org.bytedeco.ffmpeg.global.avformat.avformat_find_stream_info;
import static org.bytedeco.ffmpeg.global.avformat.avformat_open_input;
import static org.bytedeco.ffmpeg.global.avutil.AVMEDIA_TYPE_VIDEO;
import static org.bytedeco.ffmpeg.global.avutil.AV_LOG_ERROR;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_BGR24;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;
import static org.bytedeco.ffmpeg.global.avutil.av_log_set_level;
import static org.bytedeco.ffmpeg.global.swscale.SWS_BILINEAR;
import static org.bytedeco.ffmpeg.global.swscale.sws_freeContext;
import static org.bytedeco.ffmpeg.global.swscale.sws_getCachedContext;
import static org.bytedeco.ffmpeg.global.swscale.sws_scale;

import java.io.IOException;
import java.nio.file.Path;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.jspecify.annotations.Nullable;
import org.opencv.core.CvType;
import org.opencv.core.Mat;

/** Decodes a video straight into one matrix, as OpenCV's own capture does. This build of OpenCV has none for most files. */
final class HandDecoder implements AutoCloseable {
    private final AVFormatContext format = new AVFormatContext(null);
    private final AVPacket packet = av_packet_alloc();
    private final AVFrame frame = av_frame_alloc();
    private final int stream;
    private final AVCodecContext codec;
    private final Mat padded;
    private final Mat picture;
    private final PointerPointer<Pointer> planes;
    private final IntPointer strides;
    private @Nullable SwsContext converter;

    HandDecoder(Path file) throws IOException {
        av_log_set_level(AV_LOG_ERROR);
        if (avformat_open_input(format, "file:" + file, null, (AVDictionary) null) < 0
                || avformat_find_stream_info(format, (AVDictionary) null) < 0) {
            throw new IOException("cannot read " + file + " as a video");
        }
        stream = av_find_best_stream(format, AVMEDIA_TYPE_VIDEO, -1, -1, (AVCodec) null, 0);
        if (stream < 0) {
            throw new IOException(file + " has no pictures");
        }
        AVCodecParameters parameters = format.streams(stream).codecpar();
        AVCodec decoder = avcodec_find_decoder(parameters.codec_id());
        codec = avcodec_alloc_context3(decoder);
        avcodec_parameters_to_context(codec, parameters);
        if (avcodec_open2(codec, decoder, (AVDictionary) null) < 0) {
            throw new IOException("cannot decode " + file);
        }
        // The converter may write a little beyond each row.
        padded = new Mat(codec.height() + 1, (codec.width() + 63) / 64 * 64, CvType.CV_8UC3);
        picture = padded.submat(0, codec.height(), 0, codec.width());
        planes = new PointerPointer<>(new Address(padded.dataAddr()), null, null, null);
        strides = new IntPointer(3 * padded.cols(), 0, 0, 0);
    }

    private static final class Address extends Pointer {
        Address(long address) {
            this.address = address;
        }
    }

    /** The next frame, in the same matrix as the last; or null at the end. */
    @Nullable
    Mat next() {
        boolean ended = false;
        while (avcodec_receive_frame(codec, frame) < 0) {
            if (ended) {
                return null;
            }
            ended = av_read_frame(format, packet) < 0;
            if (ended || packet.stream_index() == stream) {
                avcodec_send_packet(codec, ended ? null : packet);
            }
            av_packet_unref(packet);
        }
        converter = sws_getCachedContext(
                converter,
                frame.width(),
                frame.height(),
                frame.format(),
                picture.cols(),
                picture.rows(),
                AV_PIX_FMT_BGR24,
                SWS_BILINEAR,
                null,
                null,
                (DoublePointer) null);
        sws_scale(converter, frame.data(), frame.linesize(), 0, frame.height(), planes, strides);
        return picture;
    }

    @Override
    public void close() {
        sws_freeContext(converter);
        avcodec_free_context(codec);
        avformat_close_input(format);
        av_frame_free(frame);
        av_packet_free(packet);
        picture.release();
        padded.release();
    }
}
