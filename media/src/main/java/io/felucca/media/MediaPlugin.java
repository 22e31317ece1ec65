package io.felucca.media;

import io.felucca.media.sink.MediaConnector;
import io.felucca.media.vector.VectorFunctions;
import io.felucca.spi.AbstractType;
import io.felucca.spi.Connector;
import io.felucca.spi.Plugin;
import io.felucca.spi.Routine;
import java.util.ArrayList;
import java.util.List;

/** Registers the media types, their functions and their connectors. */
public final class MediaPlugin implements Plugin {
    @Override
    public List<AbstractType> types() {
        return List.of(new ImageType());
    }

    @Override
    public List<Routine> functions() {
        List<Routine> functions = new ArrayList<>();
        functions.addAll(ImageFunctions.ALL);
        functions.addAll(VectorFunctions.ALL);
        return functions;
    }

    @Override
    public List<Connector> connectors() {
        return List.of(new ImagesConnector(), new MediaConnector());
    }
}
