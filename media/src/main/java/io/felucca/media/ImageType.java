package io.felucca.media;

import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.media.decode.Decoder;
import io.felucca.media.decode.Header;
import io.felucca.media.similarity.Features;
import io.felucca.spi.AbstractType;
import io.felucca.spi.Environment;
import java.awt.image.BufferedImage;
import java.util.Optional;

/** The bytes of a picture file. */
final class ImageType implements AbstractType {
    static final Type TYPE = Type.named("IMAGE");

    static final Encoded.Derivation<Header> HEADER =
            value -> Header.read(value.bytes().array());

    static final Encoded.Derivation<Features> FEATURES =
            value -> Features.of(Decoder.reduced(value.bytes().array(), value.get(HEADER)));

    @Override
    public String name() {
        return TYPE.name();
    }

    /** Only decoding shows that an image is whole. The features are taken then, so that it is decoded just once. */
    @Override
    public void check(Encoded value, Environment environment) {
        Header header = value.get(HEADER);
        if (header.pixels() > environment.maxImagePixels()) {
            throw new FeluccaException(
                    SqlState.OVER_LIMIT,
                    "the image is " + header.width() + " x " + header.height() + " pixels, over the limit of "
                            + environment.maxImagePixels() + " pixels. Shrink it, or raise max_image_pixels.");
        }
        value.get(FEATURES);
    }

    @Override
    public <T> Optional<T> toJava(Encoded value, Class<T> javaClass) {
        if (javaClass == Object.class || !javaClass.isAssignableFrom(BufferedImage.class)) {
            return Optional.empty();
        }
        return Optional.of(javaClass.cast(Decoder.whole(value.bytes().array(), value.get(HEADER))));
    }
}
