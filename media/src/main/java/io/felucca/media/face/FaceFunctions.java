package io.felucca.media.face;

import io.felucca.media.install.ModelFolder;
import io.felucca.spi.Environment;
import io.felucca.spi.Routine;
import java.util.List;
import java.util.function.Function;

/** {@code FACES} and {@code FACE_SIMILARITY}. */
public final class FaceFunctions {
    private FaceFunctions() {}

    /** They use the learned models if those are installed now, and never change: kept results and indexes rely on it. */
    public static List<Routine> all() {
        boolean learned = ModelFolder.ofUser().exists();
        Function<Environment, Method> methods = environment -> Method.of(environment.toolbox(), learned);
        return List.of(new Faces(methods), new FaceSimilarity(methods));
    }
}
