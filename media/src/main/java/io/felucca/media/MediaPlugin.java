package io.felucca.media;

import io.felucca.media.audio.AudioConnector;
import io.felucca.media.audio.AudioFunctions;
import io.felucca.media.audio.AudioType;
import io.felucca.media.compare.BestMatch;
import io.felucca.media.face.FaceFunctions;
import io.felucca.media.model.OnnxFormat;
import io.felucca.media.people.People;
import io.felucca.media.sink.MediaConnector;
import io.felucca.media.text.TextSimilarity;
import io.felucca.media.vector.VectorFunctions;
import io.felucca.media.video.VideoConnector;
import io.felucca.media.video.VideoFunctions;
import io.felucca.media.video.VideoType;
import io.felucca.spi.AbstractType;
import io.felucca.spi.Connector;
import io.felucca.spi.ModelFormat;
import io.felucca.spi.Plugin;
import io.felucca.spi.Routine;
import java.util.ArrayList;
import java.util.List;

/** Registers the media types, their functions and their connectors. */
public final class MediaPlugin implements Plugin {
    @Override
    public List<AbstractType> types() {
        return List.of(new ImageType(), new AudioType(), new VideoType());
    }

    @Override
    public List<Routine> functions() {
        List<Routine> functions = new ArrayList<>();
        functions.addAll(ImageFunctions.ALL);
        functions.addAll(FaceFunctions.all());
        functions.addAll(VectorFunctions.ALL);
        functions.addAll(AudioFunctions.ALL);
        functions.addAll(VideoFunctions.ALL);
        functions.addAll(TextSimilarity.INSTANCE.functions());
        functions.add(new People());
        return BestMatch.addTo(functions);
    }

    @Override
    public List<ModelFormat> modelFormats() {
        return List.of(new OnnxFormat());
    }

    @Override
    public List<Connector> connectors() {
        return List.of(new ImagesConnector(), new AudioConnector(), new VideoConnector(), new MediaConnector());
    }
}
