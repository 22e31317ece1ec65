package io.felucca.media.audio;

import io.felucca.api.Type;
import io.felucca.media.compare.Measure;
import io.felucca.media.sound.Signature;
import io.felucca.spi.Environment;
import io.felucca.spi.Toolbox;

/** Compares AUDIO values by their {@link Signature}s. */
enum AudioSimilarity implements Measure {
    INSTANCE;

    @Override
    public Type type() {
        return AudioType.TYPE;
    }

    @Override
    public double similarity(Object a, Object b, Toolbox toolbox) {
        Signature first = AudioType.summary(a).signature();
        Signature second = AudioType.summary(b).signature();
        return toolbox == Toolbox.FAST ? first.fastSimilarity(second) : first.accurateSimilarity(second);
    }

    @Override
    public String method(Toolbox toolbox) {
        return toolbox == Toolbox.FAST ? "MFCCs in eight steps" : "MFCCs and dynamic time warping";
    }

    @Override
    public double cost() {
        return 10_000;
    }

    @Override
    public float[] point(Object value, Environment environment) {
        return AudioType.summary(value).signature().embedding();
    }

    @Override
    public double bound(double distance, Environment environment) {
        return environment.toolbox() == Toolbox.FAST ? Signature.fastScore(distance) : 1;
    }

    @Override
    public double usualBound(double distance, Environment environment) {
        return environment.toolbox() == Toolbox.FAST
                ? Signature.fastScore(distance)
                : Signature.usualAccurateBound(distance);
    }
}
