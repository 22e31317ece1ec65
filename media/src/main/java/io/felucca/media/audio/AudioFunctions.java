package io.felucca.media.audio;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.api.Type;
import io.felucca.media.decode.Pixels;
import io.felucca.media.image.Images;
import io.felucca.media.input.FileFunction;
import io.felucca.media.sound.Mix;
import io.felucca.media.sound.Samples;
import io.felucca.media.sound.Sounds;
import io.felucca.media.sound.Spectrogram;
import io.felucca.spi.Environment;
import io.felucca.spi.ScalarFunction;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The functions that load, measure, draw, mix and compare AUDIO. */
public final class AudioFunctions {
    private static final List<Type> ONE = List.of(AudioType.TYPE);
    private static final List<Type> TWO = List.of(AudioType.TYPE, AudioType.TYPE);
    private static final double LOOKUP_NANOS = 20;
    private static final double PASS_NANOS = 1_000_000;

    public static final List<ScalarFunction> ALL = Stream.concat(
                    Stream.of(
                            new FileFunction(new AudioType()),
                            new Pure("DURATION", ONE, Type.DOUBLE, LOOKUP_NANOS, AudioFunctions::duration),
                            new Pure("LOUDNESS", ONE, Type.DOUBLE, LOOKUP_NANOS, AudioFunctions::loudness),
                            new Pure("SPECTROGRAM", ONE, Images.TYPE, PASS_NANOS, AudioFunctions::spectrogram),
                            new Pure("MIX", TWO, AudioType.TYPE, PASS_NANOS, AudioFunctions::mix)),
                    AudioSimilarity.INSTANCE.functions().stream())
            .toList();

    private AudioFunctions() {}

    private static Object duration(Object[] arguments, Environment environment) {
        return AudioType.summary(arguments[0]).seconds();
    }

    private static Object loudness(Object[] arguments, Environment environment) {
        return AudioType.summary(arguments[0]).loudness();
    }

    private static Object spectrogram(Object[] arguments, Environment environment) {
        Encoded audio = (Encoded) arguments[0];
        new AudioType().check(audio, environment);
        try (Samples samples = Sounds.open(audio)) {
            Pixels picture = Spectrogram.of(samples);
            Images.checkSize(picture.width(), picture.height(), environment);
            return Images.of(picture);
        }
    }

    private static Object mix(Object[] arguments, Environment environment) {
        Mix mix =
                new Mix(AudioType.summary(arguments[0]), AudioType.summary(arguments[1]), environment.maxValueBytes());
        for (Object audio : arguments) {
            try (Samples samples = Sounds.open((Encoded) audio)) {
                mix.add(AudioType.summary(audio), samples);
            }
        }
        return new Encoded(Bytes.wrap(mix.finish()));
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
