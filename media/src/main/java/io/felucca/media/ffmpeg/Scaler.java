package io.felucca.media.ffmpeg;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.ffmpeg.global.swscale;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.IntPointer;
import org.jspecify.annotations.Nullable;

/** Converts between FFmpeg's frames and arrays of blue, green and red bytes. One thread at a time uses it. */
public final class Scaler implements AutoCloseable {
    private static final int ONE = 1 << 16;

    private final AVFrame bgr = avutil.av_frame_alloc();
    private @Nullable Conversion conversion;
    private @Nullable SwsContext context;

    private record Layout(int width, int height, int format, int colourSpace, boolean fullRange) {
        static Layout of(AVFrame frame) {
            boolean fullRange = frame.color_range() == avutil.AVCOL_RANGE_JPEG;
            return new Layout(frame.width(), frame.height(), frame.format(), frame.colorspace(), fullRange);
        }
    }

    private record Conversion(Layout from, Layout to) {}

    /** The frame's pixels at this size, with no gaps between rows. */
    public byte[] toBgr(AVFrame frame, int width, int height) {
        allocate(width, height);
        convert(frame, bgr);
        byte[] samples = new byte[width * height * 3];
        BytePointer rows = bgr.data(0);
        long stride = bgr.linesize(0);
        if (stride == width * 3L) {
            rows.get(samples);
        } else {
            for (int y = 0; y < height; y++) {
                rows.position(y * stride).get(samples, y * width * 3, width * 3);
            }
        }
        return samples;
    }

    /** Fills a frame from as many pixels as it has. */
    void fromBgr(byte[] samples, AVFrame frame) {
        int width = frame.width();
        allocate(width, frame.height());
        BytePointer rows = bgr.data(0);
        long stride = bgr.linesize(0);
        for (int y = 0; y < frame.height(); y++) {
            rows.position(y * stride).put(samples, y * width * 3, width * 3);
        }
        convert(bgr, frame);
    }

    private void allocate(int width, int height) {
        if (bgr.width() != width || bgr.height() != height) {
            avutil.av_frame_unref(bgr);
            bgr.width(width).height(height).format(avutil.AV_PIX_FMT_BGR24).color_range(avutil.AVCOL_RANGE_JPEG);
            Ffmpeg.require(avutil.av_frame_get_buffer(bgr, 0), "allocate a frame");
        }
    }

    private void convert(AVFrame from, AVFrame to) {
        Conversion wanted = new Conversion(Layout.of(from), Layout.of(to));
        if (!wanted.equals(conversion)) {
            forget();
            context = prepare(wanted.from(), wanted.to());
            conversion = wanted;
        }
        swscale.sws_scale(context, from.data(), from.linesize(), 0, from.height(), to.data(), to.linesize());
    }

    private static SwsContext prepare(Layout from, Layout to) {
        SwsContext context = swscale.sws_getContext(
                from.width(),
                from.height(),
                from.format(),
                to.width(),
                to.height(),
                to.format(),
                swscale.SWS_AREA,
                null,
                null,
                (DoublePointer) null);
        if (context == null) {
            throw new FeluccaException(SqlState.BAD_DATA, "the video's pixel format is not supported");
        }
        IntPointer source = swscale.sws_getCoefficients(from.colourSpace());
        IntPointer target = swscale.sws_getCoefficients(to.colourSpace());
        swscale.sws_setColorspaceDetails(
                context, source, from.fullRange() ? 1 : 0, target, to.fullRange() ? 1 : 0, 0, ONE, ONE);
        return context;
    }

    private void forget() {
        swscale.sws_freeContext(context);
        context = null;
        conversion = null;
    }

    @Override
    public void close() {
        forget();
        avutil.av_frame_free(bgr);
    }
}
