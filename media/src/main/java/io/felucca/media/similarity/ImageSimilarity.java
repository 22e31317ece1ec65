package io.felucca.media.similarity;

import io.felucca.api.Encoded;
import io.felucca.api.Type;
import io.felucca.media.image.Images;
import io.felucca.media.vector.Complement;
import io.felucca.spi.Embedding;
import io.felucca.spi.Environment;
import io.felucca.spi.ScalarFunction;
import io.felucca.spi.Toolbox;
import java.util.List;
import java.util.Optional;

/** {@code SIMILARITY} of two images, or {@code DISTANCE}, which is 1 less that. */
public record ImageSimilarity(boolean distance) implements ScalarFunction {
    @Override
    public String name() {
        return distance ? "DISTANCE" : "SIMILARITY";
    }

    @Override
    public List<Type> parameters() {
        return List.of(Images.TYPE, Images.TYPE);
    }

    @Override
    public Type result() {
        return Type.DOUBLE;
    }

    @Override
    public double cost() {
        return 3000;
    }

    @Override
    public Optional<String> method(Environment environment) {
        return Optional.of(
                environment.toolbox() == Toolbox.FAST
                        ? "texture, colour and roughly aligned thumbnails"
                        : "texture, colour and aligned thumbnails");
    }

    @Override
    public Optional<Embedding> embedding() {
        return Optional.of(distance ? new Complement(TextureEmbedding.INSTANCE) : TextureEmbedding.INSTANCE);
    }

    @Override
    public Object call(Object[] arguments, Environment environment) {
        Features first = Features.of(Images.withinLimit((Encoded) arguments[0], environment));
        Features second = Features.of(Images.withinLimit((Encoded) arguments[1], environment));
        double similarity = first.similarity(second, environment.toolbox());
        return distance ? 1 - similarity : similarity;
    }
}
