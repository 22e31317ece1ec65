package io.felucca.media;

import static io.felucca.media.Recordings.measure;
import static io.felucca.media.Recordings.tune;
import static io.felucca.media.Recordings.wav;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.media.audio.AudioConnector;
import io.felucca.spi.Environment;
import io.felucca.spi.Source;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AudioConnectorTest {
    private static final List<Field> FIELDS = List.of(
            new Field("CHUNK_NO", Type.INTEGER, true),
            new Field("TS", Type.BIGINT, true),
            new Field("AUDIO", Type.named("AUDIO"), true));

    private final List<byte[]> values = new ArrayList<>();

    @TempDir
    Path root;

    @Test
    void cutsAFileThatIsLargerThanAValueWithoutLosingASample() throws IOException {
        byte[] file = wav(11_025, 2.4, tune(1, 0.5), tune(2, 0.5));
        String path = Files.write(root.resolve("a.wav"), file).toString();
        Environment small = new Pictures.Limits(50_000, 1);
        assertThat(read(Map.of("path", path), small)).containsExactly("0 0 1000", "1 1000 1000", "2 2000 400");
        values.clear();
        assertThat(read(Map.of("path", path, "chunk", "10 ms"), small))
                .hasSize(240)
                .endsWith("239 2390 10");
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        values.forEach(chunk -> joined.write(chunk, 44, chunk.length - 44));
        assertThat(joined.toByteArray()).isEqualTo(Arrays.copyOfRange(file, 44, file.length));
        assertThat(read(Map.of("path", path, "chunk", "1 hour"), small))
                .singleElement()
                .asString()
                .contains("max_value_size");
    }

    @Test
    void readsAFolderAsIfItsFilesWerePlayedInTurn() throws IOException {
        byte[] first = wav(8000, 0.5, tune(1, 0.5));
        Files.write(root.resolve("1.WAV"), first);
        Files.write(root.resolve("2.wav"), Arrays.copyOf(first, 100));
        Recordings.compressed(root.resolve("3.flac"), "flac", 1.5, tune(1, 0.5));
        Files.write(root.resolve("10.wav"), first);
        Files.writeString(root.resolve("notes.txt"), "not a sound");
        String rejected = "2.wav: the WAV audio is cut short";
        assertThat(read(Map.of("path", root.toString()), Pictures.ENVIRONMENT))
                .containsExactly("0 0 500", "2 500 1500", "3 2000 500", rejected);
        assertThat(values.get(1)).isEqualTo(Files.readAllBytes(root.resolve("3.flac")));
        assertThat(read(Map.of("path", root + "/*", "chunk", "1 second"), Pictures.ENVIRONMENT))
                .containsExactly("0 0 500", "2 500 1000", "3 1500 500", "4 2000 500", rejected);
        assertThat(read(Map.of("path", root + "/3.flac", "chunk", "file"), Pictures.ENVIRONMENT))
                .containsExactly("0 0 1500");
    }

    @Test
    void refusesWrongOptions() {
        for (String chunk : List.of("0", "-1 second", "soon", "1 fortnight")) {
            assertThatExceptionOfType(FeluccaException.class)
                    .isThrownBy(() -> read(Map.of("path", root.toString(), "chunk", chunk), Pictures.ENVIRONMENT))
                    .withMessageContaining("chunk is the length");
        }
        assertThatExceptionOfType(FeluccaException.class)
                .isThrownBy(() -> read(Map.of("path", root.toString()), Pictures.ENVIRONMENT))
                .withMessageContaining("no audio files");
    }

    /** Each row's number, time and length in milliseconds, and each rejected file. */
    private List<String> read(Map<String, String> options, Environment environment) {
        List<String> rows = new ArrayList<>();
        try (Source.Reader reader =
                new AudioConnector().define(options, FIELDS, environment).open()) {
            for (Source.Chunk chunk = reader.read(); chunk != null; chunk = reader.read()) {
                for (int row = 0; row < chunk.rows().size(); row++) {
                    Encoded audio = (Encoded)
                            Objects.requireNonNull(chunk.rows().column(2).get(row));
                    values.add(audio.bytes().array());
                    rows.add(chunk.rows().column(0).get(row) + " "
                            + chunk.rows().column(1).get(row) + " " + Math.round(1000 * measure("DURATION", audio)));
                }
                chunk.rejected().forEach(bad -> rows.add(bad.text() + ": " + bad.cause()));
            }
        }
        return rows;
    }
}
