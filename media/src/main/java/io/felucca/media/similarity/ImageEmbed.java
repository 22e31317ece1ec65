package io.felucca.media.similarity;

import io.felucca.api.Encoded;
import io.felucca.api.Type;
import io.felucca.api.Vectors;
import io.felucca.media.image.Images;
import io.felucca.spi.Environment;
import io.felucca.spi.ScalarFunction;
import java.util.List;
import java.util.Optional;

/** {@code EMBED(image)}: a vector that is near those of similar images. It is the same in both toolboxes. */
public record ImageEmbed() implements ScalarFunction {
    @Override
    public String name() {
        return "EMBED";
    }

    @Override
    public List<Type> parameters() {
        return List.of(Images.TYPE);
    }

    @Override
    public Type result() {
        return Type.VECTOR;
    }

    /** A video's frame has no features until they are asked for. */
    @Override
    public double cost() {
        return 1e6;
    }

    @Override
    public Optional<String> method(Environment environment) {
        return Optional.of("texture, layout and colour");
    }

    @Override
    public Object call(Object[] arguments, Environment environment) {
        return Vectors.of(Features.of(Images.withinLimit((Encoded) arguments[0], environment))
                .vector());
    }
}
