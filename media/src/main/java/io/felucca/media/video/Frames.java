package io.felucca.media.video;

import io.felucca.api.Encoded;
import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.media.image.Images;
import io.felucca.spi.Environment;
import io.felucca.spi.TableFunction;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code FRAMES(video)}: a row for each frame, decoded when it is asked for. */
record Frames() implements TableFunction {
    static final List<Field> COLUMNS = List.of(
            new Field("frame_no", Type.BIGINT, false),
            new Field("ts", Type.TIMESTAMP, false),
            new Field("frame", Images.TYPE, false));

    @Override
    public String name() {
        return "FRAMES";
    }

    @Override
    public List<Type> parameters() {
        return List.of(VideoType.TYPE);
    }

    @Override
    public List<Field> columns() {
        return COLUMNS;
    }

    /** That of starting. It is kept under the cost from which the engine reads all of a call's rows ahead. */
    @Override
    public double cost() {
        return 90_000;
    }

    @Override
    public Stream<Object[]> call(Object[] arguments, Environment environment) {
        Encoded video = (Encoded) arguments[0];
        VideoType.header(video, environment);
        FrameReader frames = VideoType.frames(video, environment.maxImagePixels());
        return Stream.generate(() -> next(frames)).takeWhile(Objects::nonNull).onClose(frames::close);
    }

    private static Object @Nullable [] next(FrameReader frames) {
        return frames.next()
                ? new Object[] {frames.number(), Instant.ofEpochMilli(frames.millis()), frames.image()}
                : null;
    }
}
