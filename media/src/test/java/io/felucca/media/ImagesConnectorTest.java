package io.felucca.media;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.spi.Source;
import io.felucca.value.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImagesConnectorTest {
    private static final Field NAME = new Field("NAME", Type.VARCHAR, true);

    @TempDir
    Path root;

    @BeforeEach
    void fillFolder() throws IOException {
        byte[] image = Pictures.encode(Pictures.scene(1, 20, 20), "png");
        for (String name : List.of("s10/1.png", "s2/10.png", "s2/2.PNG", "top [1].png", "s2/._2.png", ".cache/a.png")) {
            Files.createDirectories(root.resolve(name).getParent());
            Files.write(root.resolve(name), image);
        }
        Files.writeString(root.resolve("README"), "not a picture");
        Files.writeString(root.resolve("s2/3.png"), "not a picture");
    }

    @Test
    void readsAFolderInNaturalOrderAndRejectsWhatIsUnreadable() {
        List<Field> fields = List.of(
                new Field("folder", Type.VARCHAR, true),
                NAME,
                new Field("frame_no", Type.INTEGER, true),
                new Field("ts", Type.BIGINT, false));
        assertThat(read(Map.of("path", root.toString(), "fps", "25"), fields))
                .containsExactly(
                        "('s2', '2.PNG', 0, 0)",
                        "('s2', '10.png', 2, 80)",
                        "('s10', '1.png', 3, 120)",
                        "('" + root.getFileName() + "', 'top [1].png', 4, 160)",
                        "rejected 3.png");
    }

    @Test
    void readsAPatternOrOneFile() {
        assertThat(names("/s*/1*.png")).containsExactly("('10.png')", "('1.png')");
        assertThat(names("/**/*1*.png")).containsExactly("('10.png')", "('1.png')", "('top [1].png')");
        assertThat(names("/s2/{2.PNG,10.png}")).containsExactly("('2.PNG')", "('10.png')");
        assertThat(names("/*")).containsExactly("('top [1].png')");
        assertThat(names("/top [1].png")).containsExactly("('top [1].png')");
    }

    @Test
    void offersItsOwnColumns() {
        assertThat(define(Map.of("path", root.toString()), List.of()).fields())
                .extracting(field -> field.name() + " " + field.type())
                .containsExactly(
                        "frame_no BIGINT",
                        "ts TIMESTAMP",
                        "path VARCHAR",
                        "name VARCHAR",
                        "folder VARCHAR",
                        "image IMAGE");
        assertThat(read(Map.of("path", root + "/s10"), List.of(new Field("frame", ImageType.TYPE, true))))
                .singleElement()
                .asString()
                .contains("bytes");
    }

    @Test
    void refusesWhatItCannotRead() {
        Map<String, String> folder = Map.of("path", root.toString());
        assertRefused(Map.of(), List.of(), "needs a path");
        assertRefused(Map.of("path", root + "/nowhere"), List.of(), "no file or folder");
        assertRefused(Map.of("path", root + "/*.jpg"), List.of(), "no image files");
        assertRefused(Map.of("path", root + "/*.{jpg"), List.of(), "malformed");
        assertRefused(Map.of("path", root.toString(), "follow", "true"), List.of(), "not supported");
        assertRefused(Map.of("path", root.toString(), "fps", "0"), List.of(), "positive");
        assertRefused(folder, List.of(new Field("photo", ImageType.TYPE, true)), "no column photo");
        assertRefused(folder, List.of(new Field("name", Type.INTEGER, true)), "as VARCHAR, not as INTEGER");
    }

    private List<String> names(String pattern) {
        return read(Map.of("path", root + pattern), List.of(NAME));
    }

    private static void assertRefused(Map<String, String> options, List<Field> fields, String message) {
        assertThatExceptionOfType(FeluccaException.class)
                .isThrownBy(() -> define(options, fields))
                .withMessageContaining(message);
    }

    private static Source define(Map<String, String> options, List<Field> fields) {
        return new ImagesConnector().define(options, fields, Pictures.ENVIRONMENT);
    }

    private static List<String> read(Map<String, String> options, List<Field> fields) {
        List<String> rows = new ArrayList<>();
        try (Source.Reader reader = define(options, fields).open()) {
            for (Source.Chunk chunk = reader.read(); chunk != null; chunk = reader.read()) {
                for (int row = 0; row < chunk.rows().size(); row++) {
                    rows.add(Texts.row(chunk.rows(), row));
                }
                chunk.rejected().forEach(rejected -> rows.add("rejected " + rejected.text()));
            }
        }
        return rows;
    }
}
