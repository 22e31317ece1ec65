package io.felucca.examples;

import static io.felucca.examples.ExamplesTest.output;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SecurityExamplesTest {
    @TempDir
    Path folder;

    /** The pistol is in view from second 3 to 9, and the face from 7 to 13. The crate moves from 14. */
    @Test
    void eachThreatIsReportedOnceWithAClip() throws Exception {
        Path picture = folder.resolve("security.png");
        assertThat(output(Security::main, picture.toString()))
                .satisfiesExactly(
                        line -> assertThat(line).matches("second [34], weapon: pistol, with a clip of 4 seconds"),
                        line -> assertThat(line).matches("second [78], wanted: Mallory, with a clip of 4 seconds"),
                        line -> assertThat(line).isEqualTo("second 14, violent motion, with a clip of 4 seconds"));
        assertThat(ImageIO.read(picture.toFile())).isNotNull();
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files.filter(file -> file.toString().endsWith(".mp4"))).hasSize(3);
        }
    }

    @Test
    void theDoorsAreFilteredBeforeAnyFrameIsSearched() throws Exception {
        Path picture = folder.resolve("doors.png");
        List<String> lines = output(Doors::main, picture.toString());
        // A plan is printed from its last step to its first.
        assertThat(String.join("\n", lines)).containsSubsequence("OBJECT_SCORE", "Filter location", "Stream cams");
        assertThat(lines)
                .filteredOn(line -> line.startsWith("report"))
                .containsExactly(
                        "report at 30 s: a knife at the front door at 10 s",
                        "report at 60 s: a knife at the back door at 45 s");
        assertThat(ImageIO.read(picture.toFile())).isNotNull();
    }
}
