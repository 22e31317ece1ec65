package io.felucca.media.video;

import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.media.decode.Pixels;
import io.felucca.media.ffmpeg.Codec;
import io.felucca.media.ffmpeg.Container;
import io.felucca.media.ffmpeg.Scaler;
import io.felucca.media.image.Images;
import java.util.Objects;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avcodec;
import org.jspecify.annotations.Nullable;

/** Goes through a container's frames in the order in which they show. One thread at a time uses it. */
final class FrameReader implements AutoCloseable {
    private final Container container;
    private final long maxPixels;
    private final Track track;
    private final Timeline timeline;
    private final Recorder recorder;
    private final Codec codec;
    private final Scaler scaler;
    private @Nullable AVFrame frame;
    private long number = -1;
    private long millis;
    private int knownFailures;
    private int damagedFrames;
    private boolean drained;
    private boolean closed;

    /** Takes over the container, and closes it even if this throws. */
    FrameReader(Container container, long maxPixels) {
        this.container = container;
        this.maxPixels = Math.min(maxPixels, Track.MOST_PIXELS);
        try {
            AVStream stream = Track.select(container);
            track = Track.of(stream.codecpar());
            Images.checkSize(track.width(), track.height(), this.maxPixels);
            timeline = new Timeline(stream);
            codec = new Codec(stream.codecpar(), Track.MOST_PIXELS);
        } catch (RuntimeException e) {
            container.close();
            throw e;
        }
        recorder = new Recorder(track);
        scaler = new Scaler();
    }

    /** Moves to the next frame, and says whether there is one. */
    boolean next() {
        if (closed) {
            return false;
        }
        AVFrame decoded = codec.receive();
        for (; decoded == null && !drained; decoded = codec.receive()) {
            feed();
        }
        frame = decoded;
        boolean flawed = decoded != null
                && (decoded.decode_error_flags() != 0 || (decoded.flags() & AVFrame.AV_FRAME_FLAG_CORRUPT) != 0);
        if (flawed || codec.failures() > knownFailures) {
            damagedFrames += (flawed ? 1 : 0) + codec.failures() - knownFailures;
            knownFailures = codec.failures();
            recorder.noteDamage();
        }
        if (decoded == null) {
            return false;
        }
        Images.checkSize(decoded.width(), decoded.height(), maxPixels);
        recorder.show(decoded);
        number++;
        millis = timeline.millis(decoded.best_effort_timestamp(), decoded.duration());
        return true;
    }

    private void feed() {
        AVPacket packet = container.next();
        if (packet == null) {
            drained = true;
            codec.send(null);
        } else if ((packet.flags() & avcodec.AV_PKT_FLAG_CORRUPT) != 0) {
            // Part of it is missing, as at the end of a file that is cut short.
            damagedFrames++;
        } else {
            codec.send(packet, recorder.record(packet));
        }
    }

    /** Moves to the first frame. */
    void requireFirst() {
        if (!next()) {
            throw new FeluccaException(
                    SqlState.BAD_DATA,
                    "no frame can be decoded: "
                            + Objects.requireNonNullElse(
                                    container.damage(), "the video is damaged, or has over 64 megapixels"));
        }
    }

    /** From 0. */
    long number() {
        return number;
    }

    /** Since the first frame. */
    long millis() {
        return millis;
    }

    int width() {
        return track.turn().sideways() ? frame().height() : frame().width();
    }

    int height() {
        return track.turn().sideways() ? frame().width() : frame().height();
    }

    Encoded image() {
        return recorder.image(number, pixels(frame().width(), frame().height()));
    }

    /** The upright frame, squeezed into a square. */
    Pixels square(int side) {
        return pixels(side, side);
    }

    /** How many frames so far were lost, or had gaps that the decoder filled in. */
    int damagedFrames() {
        return damagedFrames;
    }

    /** Why the frames ended before they should have, or null. */
    @Nullable
    String damage() {
        return container.damage();
    }

    private Pixels pixels(int width, int height) {
        return track.turn().upright(scaler.toBgr(frame(), width, height), width, height);
    }

    private AVFrame frame() {
        return Objects.requireNonNull(frame);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            frame = null;
            scaler.close();
            codec.close();
            container.close();
        }
    }
}
