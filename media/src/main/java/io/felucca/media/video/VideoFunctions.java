package io.felucca.media.video;

import io.felucca.api.Encoded;
import io.felucca.api.Type;
import io.felucca.api.Vectors;
import io.felucca.media.input.FileFunction;
import io.felucca.spi.Environment;
import io.felucca.spi.Routine;
import io.felucca.spi.ScalarFunction;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The functions that measure, take apart, make and compare videos. */
public final class VideoFunctions {
    public static final List<Routine> ALL = List.of(
            new FileFunction(new VideoType()),
            measure("WIDTH", Type.INTEGER, header -> (long) header.width()),
            measure("HEIGHT", Type.INTEGER, header -> (long) header.height()),
            measure("DURATION", Type.DOUBLE, header -> header.millis() / 1000.0),
            new OfVideo("EMBED", Type.VECTOR, 100_000_000, VideoFunctions::embed),
            new Frames(),
            new Clip(Long.MAX_VALUE),
            new VideoSimilarity(false),
            new VideoSimilarity(true));

    private VideoFunctions() {}

    private static Routine measure(String name, Type result, Function<VideoHeader, Object> part) {
        return new OfVideo(name, result, 100, (video, environment) -> part.apply(VideoType.header(video)));
    }

    private static Object embed(Encoded video, Environment environment) {
        return Vectors.of(VideoSimilarity.storyboard(video, environment).gist().vector());
    }

    private record OfVideo(String name, Type result, double cost, BiFunction<Encoded, Environment, Object> body)
            implements ScalarFunction {
        @Override
        public List<Type> parameters() {
            return List.of(VideoType.TYPE);
        }

        @Override
        public Object call(Object[] arguments, Environment environment) {
            return body.apply((Encoded) arguments[0], environment);
        }
    }
}
