package io.felucca.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Queries that share a pass over some files each see what they would alone. */
@Timeout(60)
class SharedMediaTest {
    private static final int PICTURES = 100;
    private static final int BROKEN = 50;

    @TempDir
    Path folder;

    private void draw(int number) throws IOException {
        BufferedImage picture = new BufferedImage(number + 1, 2, BufferedImage.TYPE_INT_RGB);
        ImageIO.write(picture, "png", folder.resolve(number + ".png").toFile());
    }

    private static List<Integer> read(ResultSet result) throws SQLException {
        List<Integer> values = new ArrayList<>();
        while (result.next()) {
            values.add(result.getInt(1));
        }
        return values;
    }

    private static List<Integer> widths(int pictures, int added) {
        return IntStream.range(0, pictures)
                .filter(n -> n != BROKEN)
                .mapToObj(n -> n + 1 + added)
                .toList();
    }

    @Test
    void eachGetsEveryPictureInOrderAndItsOwnWarningAndALaterOneSeesANewFile() throws Exception {
        for (int number = 0; number < PICTURES; number++) {
            draw(number);
        }
        Files.writeString(folder.resolve(BROKEN + ".png"), "no picture");
        try (Connection connection = DriverManager.getConnection("jdbc:felucca:mem:shared-media;toolbox=fast")) {
            connection
                    .createStatement()
                    .execute("CREATE STREAM cam WITH (connector = 'images', path = '" + folder + "')");
            String sql = "SELECT WIDTH(GRAY(image)) + %d FROM cam";
            ResultSet unfinished = connection.createStatement().executeQuery(sql.formatted(0) + " [HISTORY]");
            assertThat(unfinished.next()).isTrue();
            List<ResultSet> results = new ArrayList<>();
            for (int query = 0; query < 10; query++) {
                results.add(connection.createStatement().executeQuery(sql.formatted(query)));
            }
            for (int query = 0; query < 10; query++) {
                assertThat(read(results.get(query))).isEqualTo(widths(PICTURES, query));
                assertThat((Throwable) results.get(query).getWarnings()).hasMessageContaining(BROKEN + ".png");
            }

            draw(PICTURES);
            assertThat(read(connection.createStatement().executeQuery(sql.formatted(0))))
                    .isEqualTo(widths(PICTURES + 1, 0));
            assertThat(read(unfinished)).hasSize(PICTURES - 2);
            connection.createStatement().execute("SHUTDOWN");
        }
    }
}
