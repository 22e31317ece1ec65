package io.felucca.media;

import io.felucca.api.Encoded;
import io.felucca.api.Type;
import io.felucca.media.decode.Header;
import io.felucca.media.similarity.Features;
import io.felucca.spi.AbstractType;
import io.felucca.spi.Connector;
import io.felucca.spi.Environment;
import io.felucca.spi.Plugin;
import io.felucca.spi.ScalarFunction;
import java.util.List;
import java.util.function.BiFunction;

/** Registers the IMAGE type, its functions and the {@code images} connector. */
public final class MediaPlugin implements Plugin {
    private static final List<Type> ONE_IMAGE = List.of(ImageType.TYPE);
    private static final List<Type> TWO_IMAGES = List.of(ImageType.TYPE, ImageType.TYPE);
    private static final double HEADER_NANOS = 100;
    private static final double COMPARISON_NANOS = 3000;

    @Override
    public List<AbstractType> types() {
        return List.of(new ImageType());
    }

    @Override
    public List<ScalarFunction> functions() {
        return List.of(
                new ImageFile(),
                new Pure("WIDTH", ONE_IMAGE, Type.INTEGER, HEADER_NANOS, (values, environment) ->
                        (long) header(values[0]).uprightWidth()),
                new Pure("HEIGHT", ONE_IMAGE, Type.INTEGER, HEADER_NANOS, (values, environment) ->
                        (long) header(values[0]).uprightHeight()),
                new Pure(
                        "SIMILARITY",
                        TWO_IMAGES,
                        Type.DOUBLE,
                        COMPARISON_NANOS,
                        (values, environment) -> similarity(values)),
                new Pure(
                        "DISTANCE",
                        TWO_IMAGES,
                        Type.DOUBLE,
                        COMPARISON_NANOS,
                        (values, environment) -> 1 - similarity(values)));
    }

    @Override
    public List<Connector> connectors() {
        return List.of(new ImagesConnector());
    }

    private static Header header(Object image) {
        return ((Encoded) image).get(ImageType.HEADER);
    }

    private static double similarity(Object[] images) {
        Features first = ((Encoded) images[0]).get(ImageType.FEATURES);
        return first.similarity(((Encoded) images[1]).get(ImageType.FEATURES));
    }

    private record Pure(
            String name,
            List<Type> parameters,
            Type result,
            double cost,
            BiFunction<Object[], Environment, Object> body)
            implements ScalarFunction {
        @Override
        public Object call(Object[] arguments, Environment environment) {
            return body.apply(arguments, environment);
        }
    }
}
