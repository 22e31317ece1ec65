package io.felucca.media;

import io.felucca.api.Encoded;
import io.felucca.api.Type;
import io.felucca.media.decode.Decoder;
import io.felucca.media.decode.Header;
import io.felucca.media.image.Images;
import io.felucca.media.similarity.Features;
import io.felucca.spi.AbstractType;
import io.felucca.spi.Environment;
import java.awt.image.BufferedImage;
import java.util.Optional;

/** The bytes of a picture file. */
final class ImageType implements AbstractType {
    static final Type TYPE = Images.TYPE;

    static final Encoded.Derivation<Header> HEADER = Images::header;

    static final Encoded.Derivation<Features> FEATURES = value -> Features.of(Images.reduced(value));

    @Override
    public String name() {
        return TYPE.name();
    }

    /** Only decoding shows that a file is whole. The features are taken then, while the pixels are at hand. */
    @Override
    public void check(Encoded value, Environment environment) {
        Header header = Images.header(value);
        Images.checkSize(header.width(), header.height(), environment);
        if (value.deferred() == null) {
            value.get(FEATURES);
        }
    }

    @Override
    public <T> Optional<T> toJava(Encoded value, Class<T> javaClass) {
        if (javaClass == Object.class || !javaClass.isAssignableFrom(BufferedImage.class)) {
            return Optional.empty();
        }
        return Optional.of(javaClass.cast(Decoder.whole(value.bytes().array(), value.get(HEADER))));
    }
}
