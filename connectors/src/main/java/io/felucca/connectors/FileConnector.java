package io.felucca.connectors;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.connectors.csv.CsvOptions;
import io.felucca.connectors.csv.CsvSource;
import io.felucca.spi.Connector;
import io.felucca.spi.Environment;
import io.felucca.spi.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code connector = 'file'}: the records of one CSV file. */
final class FileConnector implements Connector {
    @Override
    public String name() {
        return "file";
    }

    @Override
    public List<String> options() {
        return Stream.concat(Stream.of("path", "format", "follow", "speed"), CsvOptions.NAMES.stream())
                .toList();
    }

    @Override
    public Source define(Map<String, String> options, List<Field> declared, Environment environment) {
        String path = options.getOrDefault("path", "");
        if (path.isBlank()) {
            throw new FeluccaException(
                    SqlState.BAD_OPTION, "the file connector needs a path, as in path = 'trips.csv'");
        }
        if (options.containsKey("speed")
                || !options.getOrDefault("follow", "false").equalsIgnoreCase("false")) {
            throw unsupported("the options follow and speed are", "reads a file to its end, as fast as it can");
        }
        String format = options.getOrDefault("format", path.matches("(?i).*json(l)?(\\.gz)?") ? "json" : "csv");
        if (!format.equalsIgnoreCase("csv")) {
            throw unsupported("the format '" + format + "' is", "reads format = 'csv'");
        }
        if (path.contains("*") || path.contains("?")) {
            throw unsupported("a pattern such as '" + path + "' is", "reads one file");
        }
        Path file = environment.resolve(path);
        if (Files.isDirectory(file)) {
            throw unsupported("a folder such as '" + path + "' is", "reads one file");
        }
        return new CsvSource(file, CsvOptions.parse(options, environment.maxValueBytes()), declared);
    }

    private static FeluccaException unsupported(String subject, String instead) {
        return new FeluccaException(SqlState.UNSUPPORTED, subject + " not supported: the file connector " + instead);
    }
}
