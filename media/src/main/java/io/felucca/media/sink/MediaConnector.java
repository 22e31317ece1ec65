package io.felucca.media.sink;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.spi.Connector;
import io.felucca.spi.Environment;
import io.felucca.spi.Sink;
import io.felucca.spi.Source;
import java.util.List;
import java.util.Map;

/** {@code connector = 'media'}, which only writes. */
public final class MediaConnector implements Connector {
    @Override
    public String name() {
        return "media";
    }

    @Override
    public List<String> options() {
        return MediaSink.OPTIONS;
    }

    @Override
    public Source define(Map<String, String> options, List<Field> declared, Environment environment) {
        throw new FeluccaException(
                SqlState.UNSUPPORTED, "the media connector only writes. To read files, use images, audio or video.");
    }

    @Override
    public List<String> sinkOptions() {
        return MediaSink.OPTIONS;
    }

    @Override
    public Sink defineSink(Map<String, String> options, Environment environment) {
        return new MediaSink(options, environment);
    }
}
