package io.felucca.media.model;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.api.Vectors;
import io.felucca.media.decode.Pixels;
import io.felucca.media.detect.Detections;
import io.felucca.media.image.Images;
import io.felucca.spi.Environment;
import io.felucca.spi.ModelFormat;
import io.felucca.spi.Routine;
import io.felucca.spi.ScalarFunction;
import io.felucca.spi.TableFunction;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes {@code EMBED(image, model)}, and for a detector {@code OBJECTS(image, model)}, of an ONNX file. */
public final class OnnxFormat implements ModelFormat {
    private static final String EMBED = "EMBED";
    private static final String OBJECTS = "OBJECTS";
    private static final List<Type> PARAMETERS = List.of(Images.TYPE, Type.VARCHAR);

    /** A guess for a small network. It is enough that it ranks after cheap predicates. */
    private static final double NANOS = 50_000_000;

    @Override
    public String suffix() {
        return ".onnx";
    }

    @Override
    public List<String> options() {
        return Stream.concat(ModelOptions.OF_ALL.stream(), ModelOptions.OF_DETECTORS.stream())
                .toList();
    }

    @Override
    public List<String> functions() {
        return List.of(EMBED, OBJECTS);
    }

    @Override
    public List<Routine> load(Bytes file, Map<String, String> options) {
        OnnxModel model = new OnnxModel(file, options, Trial::run);
        return model.detects() ? List.of(new Embed(model), new Detect(model)) : List.of(new Embed(model));
    }

    private static Pixels picture(Object image, Environment environment) {
        return Images.pixels(Images.withinLimit((Encoded) image, environment));
    }

    private record Embed(OnnxModel model) implements ScalarFunction, Serializable {
        @Override
        public String name() {
            return EMBED;
        }

        @Override
        public List<Type> parameters() {
            return PARAMETERS;
        }

        @Override
        public Type result() {
            return Type.VECTOR;
        }

        @Override
        public double cost() {
            return NANOS;
        }

        @Override
        public Optional<String> method(Environment environment) {
            return Optional.of(model.embedderMethod());
        }

        @Override
        public Object call(Object[] arguments, Environment environment) {
            return Vectors.of(model.embed(picture(arguments[0], environment)));
        }
    }

    private record Detect(OnnxModel model) implements TableFunction, Serializable {
        @Override
        public String name() {
            return OBJECTS;
        }

        @Override
        public List<Type> parameters() {
            return PARAMETERS;
        }

        @Override
        public List<Field> columns() {
            return Stream.concat(Detections.COLUMNS.stream(), Stream.of(new Field("label", Type.VARCHAR, false)))
                    .toList();
        }

        @Override
        public double cost() {
            return NANOS;
        }

        @Override
        public Optional<String> method(Environment environment) {
            return Optional.of(model.detectorMethod());
        }

        @Override
        public Stream<Object[]> call(Object[] arguments, Environment environment) {
            Pixels picture = picture(arguments[0], environment);
            return model.detect(picture).stream().flatMap(found -> Detections.row(picture, found.box(), found.label()));
        }
    }
}
