package io.felucca.media.video;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.media.ffmpeg.Container;
import io.felucca.media.ffmpeg.Patience;
import io.felucca.media.input.OfferedColumns;
import io.felucca.spi.Source;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A camera, over all its connections. Its frames' numbers go on from one to the next, and their times always rise. */
final class Camera {
    /** Formats whose frames have no stamps, and so take the time at which they arrive. */
    private static final Set<String> UNSTAMPED = Set.of("mpjpeg", "mjpeg", "jpeg_pipe", "h264", "hevc", "m4v");

    /** Frames that are further ahead of the wall clock than this wait for it, as when a server sends a recording. */
    private static final long LEAD_MILLIS = 1000;

    /** Stamps that stray this far from the wall clock are set by it again. */
    private static final long DRIFT_MILLIS = 10_000;

    private final CameraAddress address;
    private final Duration timeout;
    private final OfferedColumns.Selection columns;
    private final long maxPixels;
    private long nextNumber;
    private long lastTime;

    /**
     * Many cameras' MJPEG breaks the rules of multipart messages. So after an answer that gave no frame, the next attempt
     * looks only for JPEG files, which holds each back until the next begins.
     */
    private boolean bareJpegs;

    Camera(CameraAddress address, Duration timeout, OfferedColumns.Selection columns, long maxPixels) {
        this.address = address;
        this.timeout = timeout;
        this.columns = columns;
        this.maxPixels = maxPixels;
    }

    Source.Reader connect() {
        Patience patience = new Patience(timeout);
        try {
            Container container = Container.connect(address.withSecrets(), bareJpegs, patience, Track.MOST_PIXELS);
            String format = container.format();
            return new Connection(new FrameReader(container, maxPixels), patience, format);
        } catch (FeluccaException e) {
            bareJpegs = !bareJpegs && e.state() == SqlState.BAD_DATA;
            throw failure(e, patience);
        }
    }

    private FeluccaException failure(FeluccaException cause, Patience patience) {
        String seconds =
                BigDecimal.valueOf(timeout.toMillis(), 3).stripTrailingZeros().toPlainString();
        return (patience.isSpent() ? new FeluccaException(SqlState.IO, "no frame came in " + seconds + " s") : cause)
                .at("camera " + address);
    }

    private final class Connection implements Source.Reader {
        private final FrameReader frames;
        private final Patience patience;
        private final String format;

        /** The wall clock at the frames' time 0. */
        private long origin = Math.max(System.currentTimeMillis(), lastTime + 1);

        Connection(FrameReader frames, Patience patience, String format) {
            this.frames = frames;
            this.patience = patience;
            this.format = format;
        }

        @Override
        public Source.Chunk read() {
            patience.renew();
            try {
                if (!frames.next()) {
                    if (frames.number() < 0) {
                        bareJpegs = format.equals("mpjpeg");
                    }
                    throw new FeluccaException(SqlState.IO, "the connection ended");
                }
            } catch (FeluccaException e) {
                throw failure(e, patience);
            }
            lastTime = Math.max(lastTime + 1, time());
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(lastTime - System.currentTimeMillis() - LEAD_MILLIS));
            long number = nextNumber++;
            Batch row = columns.batch(1);
            columns.add(row, number, Instant.ofEpochMilli(lastTime), frames.image());
            return new Source.Chunk(row, first -> "camera " + address + ", frame " + number, List.of());
        }

        private long time() {
            long now = System.currentTimeMillis();
            if (UNSTAMPED.contains(format) || Math.abs(origin + frames.millis() - now) > DRIFT_MILLIS) {
                origin = now - frames.millis();
            }
            return origin + frames.millis();
        }

        @Override
        public void close() {
            frames.close();
        }
    }
}
