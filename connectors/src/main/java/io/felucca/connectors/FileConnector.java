package io.felucca.connectors;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.connectors.csv.CsvOptions;
import io.felucca.connectors.csv.CsvSink;
import io.felucca.connectors.csv.CsvSource;
import io.felucca.spi.Connector;
import io.felucca.spi.Environment;
import io.felucca.spi.Sink;
import io.felucca.spi.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** {@code connector = 'file'}: the records of one CSV file, as a source or as a sink. */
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
        String path = path(options);
        if (options.containsKey("speed")
                || !options.getOrDefault("follow", "false").equalsIgnoreCase("false")) {
            throw unsupported("the options follow and speed are", "reads a file to its end, as fast as it can");
        }
        String format = format(options);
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

    @Override
    public List<String> sinkOptions() {
        return Stream.concat(Stream.of("path", "format"), CsvSink.OPTIONS.stream())
                .toList();
    }

    @Override
    public Sink defineSink(Map<String, String> options, Environment environment) {
        String path = path(options);
        if (!format(options).equalsIgnoreCase("csv")
                || path.toLowerCase(Locale.ROOT).endsWith(".gz")) {
            throw unsupported("writing '" + path + "' in any format but plain CSV is", "writes format = 'csv'");
        }
        Path file = environment.resolve(path);
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw unsupported("a folder, pipe or device such as '" + path + "' is", "writes one file");
        }
        return new CsvSink(file, options);
    }

    private static String path(Map<String, String> options) {
        String path = options.getOrDefault("path", "");
        if (path.isBlank()) {
            throw new FeluccaException(
                    SqlState.BAD_OPTION, "the file connector needs a path, as in path = 'trips.csv'");
        }
        return path;
    }

    private static String format(Map<String, String> options) {
        return options.getOrDefault("format", path(options).matches("(?i).*json(l)?(\\.gz)?") ? "json" : "csv");
    }

    private static FeluccaException unsupported(String subject, String instead) {
        return new FeluccaException(SqlState.UNSUPPORTED, subject + " not supported: the file connector " + instead);
    }
}
