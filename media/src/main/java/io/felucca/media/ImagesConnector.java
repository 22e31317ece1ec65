package io.felucca.media;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.spi.Connector;
import io.felucca.spi.Environment;
import io.felucca.spi.Source;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** {@code connector = 'images'}: a row for each picture file in a folder. */
final class ImagesConnector implements Connector {
    private static final double DEFAULT_FPS = 1;

    @Override
    public String name() {
        return "images";
    }

    @Override
    public List<String> options() {
        return List.of("path", "fps", "follow", "speed");
    }

    @Override
    public Source define(Map<String, String> options, List<Field> declared, Environment environment) {
        if (options.containsKey("speed")
                || !options.getOrDefault("follow", "false").equalsIgnoreCase("false")) {
            throw new FeluccaException(
                    SqlState.UNSUPPORTED,
                    "the options follow and speed are not supported: the images connector reads the files that are"
                            + " there, as fast as it can");
        }
        String path = options.getOrDefault("path", "");
        if (path.isBlank()) {
            throw new FeluccaException(
                    SqlState.BAD_OPTION,
                    "the images connector needs a path: a folder, a file or a pattern, as in path = 'photos/*.jpg'");
        }
        List<Field> fields = declared.isEmpty()
                ? Arrays.stream(ImageColumn.values()).map(ImageColumn::field).toList()
                : declared;
        List<ImageColumn> columns = fields.stream().map(ImageColumn::of).toList();
        double fps = options.containsKey("fps") ? fps(options.get("fps")) : DEFAULT_FPS;
        ImageListing listing = ImageListing.of(path, environment);
        if (listing.files().isEmpty()) {
            throw new FeluccaException(SqlState.IO, "there are no image files in " + path);
        }
        return new Source() {
            @Override
            public List<Field> fields() {
                return fields;
            }

            @Override
            public Reader open() {
                return new ImagesReader(listing.files(), fields, columns, fps, environment);
            }
        };
    }

    private static double fps(String text) {
        if (text.matches("\\d{1,9}(\\.\\d{1,6})?") && Double.parseDouble(text) > 0) {
            return Double.parseDouble(text);
        }
        throw new FeluccaException(
                SqlState.BAD_OPTION, "fps is the images per second, a positive number such as 25, not '" + text + "'");
    }
}
