package io.felucca.media;

import io.felucca.api.Batch;
import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.media.image.Images;
import io.felucca.spi.Environment;
import io.felucca.spi.Source;
import io.felucca.value.Conversions;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over a list of picture files. A file's place in the list gives its number and its time. */
final class ImagesReader implements Source.Reader {
    private static final int CHUNK_FILES = 32;

    /** Of files and their pixels, which should still be in the cache when the query comes to them. */
    private static final long CHUNK_BYTES = 16 << 20;

    private final List<Path> files;
    private final List<Field> fields;
    private final List<ImageColumn> columns;
    private final double fps;
    private final Environment environment;
    private int next;

    ImagesReader(List<Path> files, List<Field> fields, List<ImageColumn> columns, double fps, Environment environment) {
        this.files = files;
        this.fields = fields;
        this.columns = columns;
        this.fps = fps;
        this.environment = environment;
    }

    @Override
    public Source.@Nullable Chunk read() {
        if (next == files.size()) {
            return null;
        }
        Batch rows = new Batch(Field.types(fields), CHUNK_FILES);
        List<String> origins = new ArrayList<>();
        List<Source.Rejected> rejected = new ArrayList<>();
        int end = Math.min(files.size(), next + CHUNK_FILES);
        for (long bytes = 0; next < end && bytes < CHUNK_BYTES; next++) {
            Path file = files.get(next);
            try {
                // A link may lead out of the allowed paths, so each file is resolved in its own right.
                Encoded image = ImageFile.load(environment.resolve(file.toString()), environment);
                for (int i = 0; i < columns.size(); i++) {
                    Object value = value(columns.get(i), file, image);
                    rows.column(i)
                            .set(
                                    rows.size(),
                                    Conversions.assign(value, fields.get(i).type()));
                }
                rows.addRow();
                origins.add(file.toString());
                bytes += image.bytes().length() + 3 * Images.header(image).pixels();
            } catch (FeluccaException e) {
                if (e.state() == SqlState.RESOURCES) {
                    throw e;
                }
                rejected.add(new Source.Rejected(file.toString(), String.valueOf(file.getFileName()), e.getMessage()));
            }
        }
        return new Source.Chunk(rows, origins::get, rejected);
    }

    private Object value(ImageColumn column, Path file, Encoded image) {
        return switch (column) {
            case FRAME_NO -> (long) next;
            case TS -> Instant.ofEpochMilli(Math.round(next * 1000.0 / fps));
            case PATH -> file.toString();
            case NAME -> String.valueOf(file.getFileName());
            case FOLDER -> folder(file);
            case IMAGE -> image;
        };
    }

    private static String folder(Path file) {
        Path absolute = file.toAbsolutePath().normalize();
        int depth = absolute.getNameCount();
        return depth < 2 ? "" : absolute.getName(depth - 2).toString();
    }

    @Override
    public void close() {
        next = files.size();
    }
}
