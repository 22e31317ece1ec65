package io.felucca.acceptance.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Audio, text and sets of media through JDBC, on the spoken digits and on tones. */
@Timeout(60)
class AudioTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"accurate", "fast"})
    void streamedTakesNameTheirDigit(String toolbox) throws SQLException {
        Path digits = Scratch.data("digits");
        try (Scratch database = new Scratch("h2")) {
            database.execute("SET toolbox = '" + toolbox + "'");
            storeDigits(database, digits);
            database.execute("CREATE STREAM heard WITH (connector = 'audio', path = "
                    + Scratch.literal(digits.resolve("*_{3,4}.wav")) + ")");
            List<List<String>> pairs =
                    database.rows("SELECT h.name, k.name, SIMILARITY(h.audio, k.take) FROM heard h, known k");
            assertThat(best(pairs)).hasSize(60);
            int named = named(pairs, pair -> true);
            int byStrangers = named(pairs, pair -> !speaker(pair.get(0)).equals(speaker(pair.get(1))));
            System.out.println(toolbox + ": named " + named + " of 60, and " + byStrangers + " by other speakers");
            assertThat(named).isGreaterThanOrEqualTo(58);
            pairs.removeIf(pair -> !speaker(pair.get(0)).equals(speaker(pair.get(1))));
            assertThat(median(pairs, AudioTest::isOneDigit)).isBetween(0.85, 0.92);
            assertThat(median(pairs, pair -> !isOneDigit(pair))).isBetween(0.15, 0.25);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"accurate", "fast"})
    void quieterResampledCopiesRankTheirOriginalsFirst(String toolbox) throws Exception {
        Path digits = Scratch.data("digits");
        try (Scratch database = new Scratch("h2")) {
            database.execute("SET toolbox = '" + toolbox + "'");
            List<String> names = storeDigits(database, digits);
            database.execute("CREATE STREAM copies (name VARCHAR, take AUDIO)");
            ResultSet scores = database.open("SELECT c.name, k.name, SIMILARITY(c.take, k.take) FROM copies c"
                    + " JOIN known k ON SIMILARITY(c.take, k.take) > 0.9");
            for (String name : names) {
                database.execute("INSERT INTO copies VALUES (?, ?)", name, quieterAt22Khz(digits.resolve(name)));
            }
            database.execute("CLOSE STREAM copies");
            assertThat(best(Scratch.rows(scores)))
                    .hasSize(90)
                    .allSatisfy((copy, pair) -> assertThat(pair.get(1)).isEqualTo(copy));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"h2", "derby"})
    void audioComesBackByteForByteAndBadAudioFailsItsStatement(String store) throws SQLException, IOException {
        byte[] good = tone(440, 1.5);
        try (Scratch database = new Scratch(store)) {
            database.execute("CREATE TABLE t (a AUDIO)");
            database.execute("INSERT INTO t VALUES (?)", good);
            for (byte[] bad : List.of(new byte[0], Arrays.copyOf(good, 500), new byte[500])) {
                assertThatExceptionOfType(SQLException.class)
                        .isThrownBy(() -> database.execute("INSERT INTO t VALUES (?)", bad))
                        .matches(e -> e.getSQLState().equals("22000"));
            }
            ResultSet rows = database.open(
                    "SELECT a, DURATION(MIX(a, ?)), HEIGHT(SPECTROGRAM(a)), DISTANCE(EMBED(a), EMBED(a)) FROM t",
                    tone(880, 2));
            assertThat(rows.next()).isTrue();
            assertThat(rows.getBytes(1)).isEqualTo(good);
            assertThat(List.of(rows.getDouble(2), rows.getDouble(3), rows.getDouble(4)))
                    .containsExactly(2.0, 256.0, 0.0);
            assertThat(rows.next()).isFalse();
        }
    }

    @Test
    void windowsGoByTheAudiosOwnTime() throws SQLException, IOException {
        Path file = Files.write(folder.resolve("long.wav"), tone(440, 5));
        try (Scratch database = new Scratch("h2")) {
            database.execute("CREATE STREAM mic WITH (connector = 'audio', chunk = '500 milliseconds', path = "
                    + Scratch.literal(file) + ")");
            assertThat(database.rows("SELECT MIN(chunk_no), CAST(SUM(DURATION(audio)) AS INT)"
                            + " FROM mic [RANGE 2 SECONDS SLIDE 2 SECONDS]"))
                    .containsExactly(List.of("0", "2"), List.of("4", "2"), List.of("8", "1"));
        }
    }

    @ParameterizedTest
    @CsvSource({"accurate, dynamic time warping, edit distance", "fast, eight steps, character n-grams"})
    void explainNamesTheMethods(String toolbox, String ofAudio, String ofText) throws SQLException {
        try (Scratch database = new Scratch("h2")) {
            database.execute("SET toolbox = '" + toolbox + "'");
            database.execute("CREATE STREAM s (a AUDIO, b AUDIO, said VARCHAR)");
            assertThat(database.rows("EXPLAIN SELECT SIMILARITY(a, b), DISTANCE(said, 'stop') FROM s")
                            .toString())
                    .contains(ofAudio, ofText);
        }
    }

    @Test
    void aMisspeltNameFindsItsRow() throws SQLException {
        try (Scratch database = new Scratch("h2")) {
            database.execute("CREATE TABLE towns (name VARCHAR(40))");
            database.execute("INSERT INTO towns VALUES ('Zürich'), ('Munich'), ('Norwich'), (NULL)");
            database.execute("CREATE STREAM typed (word VARCHAR)");
            ResultSet found = database.open("SELECT word, name FROM typed JOIN towns ON SIMILARITY(word, name) > 0.7");
            database.execute("INSERT INTO typed VALUES ('zurrich'), ('Paris'), (NULL), ('Norwhich')");
            database.execute("CLOSE STREAM typed");
            assertThat(Scratch.rows(found))
                    .containsExactly(List.of("zurrich", "Zürich"), List.of("Norwhich", "Norwich"));
            assertThat(
                            database.rows(
                                    "SELECT name FROM towns WHERE name IS NOT NULL ORDER BY DISTANCE(EMBED(name), EMBED('Munnich')) LIMIT 1"))
                    .containsExactly(List.of("Munich"));
        }
    }

    @Test
    void arraysCompareAsSets() throws SQLException, IOException {
        try (Scratch database = new Scratch("h2")) {
            database.execute("CREATE TABLE t (words VARCHAR(9) ARRAY, none VARCHAR ARRAY, a AUDIO, b AUDIO)");
            database.execute(
                    "INSERT INTO t VALUES (ARRAY['x', NULL, 'y'], ?, ?, ?)", new String[0], tone(440, 1), tone(990, 1));
            Map<String, Double> expected = Map.of(
                    "SIMILARITY(words, ARRAY['y', 'x', 'x'])", 1.0,
                    "SIMILARITY(words, ARRAY['x'])", 0.75,
                    "DISTANCE(ARRAY['x'], words)", 0.25,
                    "SIMILARITY(words, none)", 0.0,
                    "SIMILARITY(none, none)", 1.0,
                    "COALESCE(SIMILARITY(words, NULL), -1)", -1.0,
                    "SIMILARITY(ARRAY[a, b], ARRAY[b, a])", 1.0,
                    "ROUND(4 * SIMILARITY(ARRAY[a, b], ARRAY[a]) - SIMILARITY(a, b), 9)", 3.0,
                    "SIMILARITY(ARRAY[SPECTROGRAM(a)], ARRAY[SPECTROGRAM(a)])", 1.0,
                    "DISTANCE(ARRAY[EMBED(a), EMBED(b)], ARRAY[EMBED(b), EMBED(a)])", 0.0);
            for (var entry : expected.entrySet()) {
                assertThat(Double.parseDouble(database.rows("SELECT " + entry.getKey() + " FROM t")
                                .get(0)
                                .get(0)))
                        .as(entry.getKey())
                        .isEqualTo(entry.getValue());
            }
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> database.rows("SELECT SIMILARITY(words, ARRAY[a]) FROM t"))
                    .matches(e -> e.getSQLState().startsWith("42"));
        }
    }

    /** Stores takes 0 to 2, and gives their names. */
    private static List<String> storeDigits(Scratch database, Path digits) throws SQLException {
        database.execute("CREATE TABLE known (name VARCHAR(20), take AUDIO)");
        List<String> names = Arrays.stream(digits.toFile().list((parent, name) -> name.matches(".*_[012]\\.wav")))
                .sorted()
                .toList();
        for (String name : names) {
            database.execute(
                    "INSERT INTO known VALUES (?, AUDIO_FILE(?))",
                    name,
                    digits.resolve(name).toString());
        }
        return names;
    }

    /** Of rows of two names and a score, the highest for each first name. */
    private static Map<String, List<String>> best(List<List<String>> pairs) {
        Map<String, List<String>> best = new HashMap<>();
        pairs.forEach(pair -> best.merge(pair.get(0), pair, (a, b) -> score(a) >= score(b) ? a : b));
        return best;
    }

    private static int named(List<List<String>> pairs, Predicate<List<String>> allowed) {
        return (int) best(pairs.stream().filter(allowed).toList()).values().stream()
                .filter(AudioTest::isOneDigit)
                .count();
    }

    private static double median(List<List<String>> pairs, Predicate<List<String>> kind) {
        double[] scores = pairs.stream()
                .filter(kind)
                .mapToDouble(AudioTest::score)
                .sorted()
                .toArray();
        return scores[scores.length / 2];
    }

    private static double score(List<String> pair) {
        return Double.parseDouble(pair.get(2));
    }

    private static boolean isOneDigit(List<String> pair) {
        return pair.get(0).charAt(0) == pair.get(1).charAt(0);
    }

    private static String speaker(String name) {
        return name.substring(2, name.lastIndexOf('_'));
    }

    private static byte[] quieterAt22Khz(Path file) throws Exception {
        AudioFormat format = new AudioFormat(22_050, 16, 2, true, true);
        try (AudioInputStream input = AudioSystem.getAudioInputStream(file.toFile())) {
            ByteBuffer data = ByteBuffer.wrap(
                    AudioSystem.getAudioInputStream(format, input).readAllBytes());
            for (int at = 0; at < data.limit(); at += 2) {
                data.putShort(at, (short) (data.getShort(at) / 8));
            }
            return wav(data.array(), format);
        }
    }

    private static byte[] tone(double hertz, double seconds) throws IOException {
        byte[] samples = new byte[(int) (8000 * seconds)];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = (byte) (100 * Math.sin(2 * Math.PI * hertz * i / 8000));
        }
        return wav(samples, new AudioFormat(8000, 8, 1, true, false));
    }

    private static byte[] wav(byte[] samples, AudioFormat format) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        long frames = samples.length / format.getFrameSize();
        AudioSystem.write(
                new AudioInputStream(new ByteArrayInputStream(samples), format, frames),
                AudioFileFormat.Type.WAVE,
                file);
        return file.toByteArray();
    }
}
