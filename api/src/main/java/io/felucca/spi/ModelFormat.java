package io.felucca.spi;

import io.felucca.api.Bytes;
import java.util.List;
import java.util.Map;

/** A kind of file that {@code CREATE MODEL} reads. */
public interface ModelFormat {
    /** How its files' names end, in lower case, such as {@code .onnx}. The first format also gets any other file. */
    String suffix();

    /** The lower-case options that this format reads. The engine refuses others, and suggests the nearest. */
    List<String> options();

    /** The upper-case names of the functions that take a model as their last argument, after at least one other. */
    List<String> functions();

    /**
     * Checks a model, and gives the overloads of those {@link #functions} that it can serve. The last parameter of each
     * is a VARCHAR, which gets the model's name. They should be serialisable, to travel with a plan.
     *
     * @throws io.felucca.api.FeluccaException if the file is corrupt, or the options do not fit it
     */
    List<Routine> load(Bytes file, Map<String, String> options);
}
