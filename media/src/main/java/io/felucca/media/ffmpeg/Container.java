package io.felucca.media.ffmpeg;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avformat;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacpp.PointerPointer;
import org.jspecify.annotations.Nullable;

/**
 * An open media file or camera, which gives the packets of one track. One thread at a time uses it.
 *
 * <p>Only formats that hold their own media are read, so no playlist, script or reference can lead to another file or
 * address. A file is also allowed no protocol at all.
 */
public final class Container implements AutoCloseable {
    private static final String FORMATS = "mov,avi,matroska,mpegts,mpeg,flv,asf,ogg,mxf,dv,gif,ivf,yuv4mpegpipe,"
            + "h264,hevc,m4v,mpegvideo,mjpeg,mpjpeg,jpeg_pipe,wav,w64,aiff,au,caf,flac,mp3,aac,ac3,eac3,amr,wv,nistsphere";

    private final AVFormatContext context = avformat.avformat_alloc_context();
    private final AVPacket packet = avcodec.av_packet_alloc();
    private final Runnable release;
    private int track = -1;
    private @Nullable String damage;
    private boolean closed;

    private Container(Runnable release) {
        this.release = release;
    }

    /**
     * Opens a file in memory.
     *
     * @param maxPixels the largest picture that may be decoded to learn what the file holds
     * @throws FeluccaException with {@link SqlState#BAD_DATA} if this is not audio or video
     */
    public static Container open(byte[] bytes, long maxPixels) {
        Ffmpeg.load();
        return open(new Storage.Memory(bytes), maxPixels);
    }

    /** Opens a file, which the caller has resolved. */
    public static Container open(Path file, long maxPixels) {
        Ffmpeg.load();
        return open(Storage.Disk.open(file), maxPixels);
    }

    private static Container open(Storage storage, long maxPixels) {
        Callbacks callbacks = new Callbacks(storage, false);
        Container container = new Container(callbacks::close);
        try {
            boolean cutShort = Outline.isCutShort(storage);
            container.damage = cutShort ? "the file is cut short" : null;
            container.context.pb(callbacks.context());
            if (container.start("", Map.of("protocol_whitelist", "none", "format_whitelist", FORMATS), maxPixels) < 0) {
                throw new FeluccaException(
                        SqlState.BAD_DATA,
                        storage.size() == 0
                                ? "the file is empty"
                                : cutShort
                                        ? "the file is cut short, and what is left cannot be read"
                                        : "this is not audio or video in a supported format, or it is damaged");
            }
            return container;
        } catch (RuntimeException e) {
            container.close();
            throw e;
        }
    }

    /**
     * Connects to an RTSP or HTTP address, with no proxy. No message has the address in it.
     *
     * @param bareJpegs whether to pick JPEG files out of an HTTP response, whatever lies between them
     * @throws FeluccaException with {@link SqlState#BAD_DATA} if it answers, but in no known format
     */
    public static Container connect(String url, boolean bareJpegs, Patience patience, long maxPixels) {
        Ffmpeg.load();
        Container container = new Container(patience::stopWatching);
        patience.watch(container.context);
        boolean rtsp = url.startsWith("rtsp");
        if (bareJpegs && !rtsp) {
            container.context.iformat(avformat.av_find_input_format("mjpeg"));
        }
        Map<String, String> options = Map.of(
                "protocol_whitelist", rtsp ? "tcp,tls,rtp,udp" : "http,https,tcp,tls",
                "format_whitelist", rtsp ? "rtsp" : FORMATS,
                "rtsp_flags", "prefer_tcp",
                "allowed_media_types", "video",
                "http_proxy", "none",
                "fpsprobesize", "0",
                "analyzeduration", "500000");
        int code = container.start(url, options, maxPixels);
        if (code < 0) {
            container.close();
            if (code == avutil.AVERROR_INVALIDDATA || code == avutil.AVERROR_EINVAL()) {
                throw new FeluccaException(SqlState.BAD_DATA, "it sends no video in a supported format");
            }
            boolean ended = code == avutil.AVERROR_EIO() || code == avutil.AVERROR_EOF;
            String cause = ended ? "the host is unknown, or hung up before it sent any video" : Ffmpeg.describe(code);
            throw new FeluccaException(SqlState.IO, cause);
        }
        return container;
    }

    private int start(String url, Map<String, String> options, long maxPixels) {
        AVDictionary dictionary = Ffmpeg.dictionary(options);
        int code = avformat.avformat_open_input(context, url, null, dictionary);
        avutil.av_dict_free(dictionary);
        if (code < 0) {
            // FFmpeg has freed the context.
            context.setNull();
            return code;
        }
        return probe(maxPixels);
    }

    private int probe(long maxPixels) {
        int tracks = context.nb_streams();
        try (PointerPointer<AVDictionary> limits = new PointerPointer<>(tracks + 1L)) {
            for (int i = 0; i < tracks; i++) {
                limits.put(i, Ffmpeg.dictionary(Map.of("max_pixels", Long.toString(Codec.pixelLimit(maxPixels)))));
            }
            int code = avformat.avformat_find_stream_info(context, limits);
            for (int i = 0; i < tracks; i++) {
                avutil.av_dict_free(new AVDictionary(limits.get(i)));
            }
            return code;
        }
    }

    /**
     * Chooses the track to read: the first default one of its kind, or else the first. Cover art is not a track.
     *
     * @param mediaType {@code AVMEDIA_TYPE_VIDEO} or {@code AVMEDIA_TYPE_AUDIO}
     * @return null if there is none
     */
    public @Nullable AVStream select(int mediaType) {
        List<AVStream> candidates = new ArrayList<>();
        for (int i = 0; i < context.nb_streams(); i++) {
            AVStream stream = context.streams(i);
            stream.discard(avcodec.AVDISCARD_ALL);
            if (stream.codecpar().codec_type() == mediaType
                    && (stream.disposition() & avformat.AV_DISPOSITION_ATTACHED_PIC) == 0) {
                candidates.add(stream);
            }
        }
        if (candidates.isEmpty()) {
            return null;
        }
        AVStream chosen = candidates.stream()
                .filter(stream -> (stream.disposition() & avformat.AV_DISPOSITION_DEFAULT) != 0)
                .findFirst()
                .orElse(candidates.get(0));
        chosen.discard(avcodec.AVDISCARD_DEFAULT);
        track = chosen.index();
        return chosen;
    }

    /** The chosen track's next packet, which lasts until the next call, or null at the end or at a fatal fault. */
    public @Nullable AVPacket next() {
        while (true) {
            avcodec.av_packet_unref(packet);
            int code = avformat.av_read_frame(context, packet);
            if (code < 0) {
                if (code != avutil.AVERROR_EOF && damage == null) {
                    damage = "it cannot be read to its end: " + Ffmpeg.describe(code);
                }
                return null;
            } else if (packet.stream_index() == track && packet.size() > 0) {
                return packet;
            }
        }
    }

    /** What is known so far to be missing, such as "the file is cut short"; null if nothing is. */
    public @Nullable String damage() {
        return damage;
    }

    /** Whether the tracks' durations come from the file's size and bit rate, because no header gives them. */
    public boolean isLengthGuessed() {
        return context.duration_estimation_method() == avformat.AVFMT_DURATION_FROM_BITRATE;
    }

    /** FFmpeg's name for the format, such as {@code avi}. */
    public String format() {
        return context.iformat().name().getString();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            avcodec.av_packet_free(packet);
            if (!context.isNull()) {
                avformat.avformat_close_input(context);
            }
            release.run();
        }
    }
}
