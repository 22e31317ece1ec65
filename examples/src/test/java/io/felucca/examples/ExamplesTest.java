package io.felucca.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ExamplesTest {
    interface Program {
        void run(String[] arguments) throws Exception;
    }

    static List<String> output(Program program, String... arguments) throws Exception {
        PrintStream usual = System.out;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        System.setOut(new PrintStream(bytes, true, StandardCharsets.UTF_8));
        try {
            program.run(arguments);
        } finally {
            System.setOut(usual);
        }
        return bytes.toString(StandardCharsets.UTF_8).lines().toList();
    }

    @Test
    void machinesEnterChangeAndLeave() throws Exception {
        assertThat(output(PredicateWindow::main)).containsExactly("+ press 95", "+ kiln 99", "u press 97", "- kiln 99");
    }

    @Test
    void eachOrderMeetsThePriceOfItsTime() throws Exception {
        assertThat(output(TableJoin::main)).containsExactly("rope 9.00", "sail 120.00", "rope 10.00");
    }

    @Test
    void theFerryLeavesOneHarbourAndEntersTheOther() throws Exception {
        assertThat(output(GeographicPoint::main))
                .containsExactly(
                        "+ Gull at 51.12 N is 556 m from Dover",
                        "- Gull at 51.12 N is 556 m from Dover",
                        "+ Gull at 50.978 N is 1112 m from Calais");
    }

    @Test
    void eachDrawingFindsItsOriginal() throws Exception {
        assertThat(output(ImageJoin::main)).endsWith("5 of 5 matched a picture with their own label");
    }

    @Test
    void theUsersFoldersAreStoredAndStreamed(@TempDir Path stored, @TempDir Path streamed) throws Exception {
        disc(stored.resolve("left.png"), 0);
        disc(stored.resolve("right.png"), 32);
        disc(streamed.resolve("unknown.png"), 31);
        assertThat(output(ImageJoin::main, stored.toString(), streamed.toString())
                        .get(0))
                .startsWith("unknown.png looks like right.png");
        assertThatThrownBy(() -> output(ImageJoin::main, stored.toString())).hasMessageContaining("0 to stream");
    }

    @Test
    void mostFacesAreNamed() throws Exception {
        Path faces = Path.of(System.getProperty("felucca.root"), "../shared/data/faces");
        if (!Files.isDirectory(faces)) {
            String reason = "Skipping the face example: the ORL faces are not in " + faces.normalize();
            System.out.println(reason);
            abort(reason);
        }
        List<String> lines = output(ImageJoin::main, faces.toString());
        assertThat(lines.get(lines.size() - 1)).matches("(88|89|9\\d|100) of 100 .*");
    }

    private static void disc(Path file, int left) throws IOException {
        BufferedImage image = new BufferedImage(64, 64, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.setColor(Color.ORANGE);
        pen.fillOval(left, 16, 32, 32);
        pen.dispose();
        ImageIO.write(image, "png", file.toFile());
    }
}
