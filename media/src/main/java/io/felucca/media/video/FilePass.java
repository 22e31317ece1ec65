package io.felucca.media.video;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.media.ffmpeg.Container;
import io.felucca.media.input.OfferedColumns;
import io.felucca.spi.Source;
import io.felucca.value.Texts;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over a video file. It gives the frames that can be decoded, and at its end rejects what could not. */
final class FilePass implements Source.Reader {
    private static final int CHUNK_FRAMES = 8;

    /** A chunk's pixels should still be in the cache when the query comes to them. */
    private static final long CHUNK_PIXELS = 4 << 20;

    private final Path file;
    private final FrameReader frames;
    private final OfferedColumns.Selection columns;
    private boolean more = true;

    private FilePass(Path file, FrameReader frames, OfferedColumns.Selection columns) {
        this.file = file;
        this.frames = frames;
        this.columns = columns;
    }

    static FilePass open(Path file, OfferedColumns.Selection columns, long maxPixels) {
        FrameReader frames = null;
        try {
            frames = new FrameReader(Container.open(file, Track.MOST_PIXELS), maxPixels);
            frames.requireFirst();
            return new FilePass(file, frames, columns);
        } catch (FeluccaException e) {
            if (frames != null) {
                frames.close();
            }
            throw e.at(file.toString());
        }
    }

    @Override
    public Source.@Nullable Chunk read() {
        if (!more) {
            return null;
        }
        long first = frames.number();
        Batch rows = columns.batch(CHUNK_FRAMES);
        for (long pixels = 0; more && rows.size() < CHUNK_FRAMES && pixels < CHUNK_PIXELS; more = frames.next()) {
            columns.add(rows, frames.number(), Instant.ofEpochMilli(frames.millis()), frames.image());
            pixels += (long) frames.width() * frames.height();
        }
        return new Source.Chunk(rows, row -> origin(first + row), more ? List.of() : losses());
    }

    private List<Source.Rejected> losses() {
        List<Source.Rejected> losses = new ArrayList<>();
        String name = String.valueOf(file.getFileName());
        String damage = frames.damage();
        if (damage != null) {
            losses.add(new Source.Rejected(origin(frames.number() + 1), name, damage));
        }
        // The cut itself usually spoils a frame.
        if (frames.damagedFrames() > losses.size()) {
            String cause = "the video is damaged: " + Texts.count(frames.damagedFrames(), "frame")
                    + " could not be decoded in full";
            losses.add(new Source.Rejected(file.toString(), name, cause));
        }
        return losses;
    }

    private String origin(long frame) {
        return file + ", frame " + frame;
    }

    @Override
    public void close() {
        more = false;
        frames.close();
    }
}
