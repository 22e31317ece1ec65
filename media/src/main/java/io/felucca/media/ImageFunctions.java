package io.felucca.media;

import io.felucca.api.Encoded;
import io.felucca.api.Type;
import io.felucca.media.decode.Header;
import io.felucca.media.image.Images;
import io.felucca.media.input.FileFunction;
import io.felucca.media.keypoints.ObjectScore;
import io.felucca.media.motion.Motion;
import io.felucca.media.similarity.ImageEmbed;
import io.felucca.media.similarity.ImageSimilarity;
import io.felucca.media.transform.Transforms;
import io.felucca.spi.Environment;
import io.felucca.spi.Routine;
import io.felucca.spi.ScalarFunction;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** The functions that load, measure, change and compare whole images. */
final class ImageFunctions {
    static final List<Routine> ALL = Stream.<Routine>concat(
                    Stream.of(
                            new FileFunction(new ImageType()),
                            new Side("WIDTH", Header::uprightWidth),
                            new Side("HEIGHT", Header::uprightHeight),
                            new ImageSimilarity(false),
                            new ImageSimilarity(true),
                            new ImageEmbed(),
                            new ObjectScore(),
                            new Motion()),
                    Transforms.FUNCTIONS.stream())
            .toList();

    private ImageFunctions() {}

    private record Side(String name, ToIntFunction<Header> length) implements ScalarFunction {
        @Override
        public List<Type> parameters() {
            return List.of(Images.TYPE);
        }

        @Override
        public Type result() {
            return Type.INTEGER;
        }

        @Override
        public double cost() {
            return 100;
        }

        @Override
        public Object call(Object[] arguments, Environment environment) {
            return (long) length.applyAsInt(Images.header((Encoded) arguments[0]));
        }
    }
}
