package io.felucca.examples;

import java.awt.Color;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.Polygon;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.List;
import java.util.Random;

/**
 * Once a minute, which frames of the last ten seconds show an airliner?
 *
 * <p>A derived stream labels each frame with the type of the nearest stored picture, and a periodic query joins the
 * labels back to the frames. With a file name as its argument, the program also writes those frames as one PNG.
 */
public final class Airport {
    private static final List<String> TYPES = List.of("airliner", "delta", "glider");

    private Airport() {}

    public static void main(String[] arguments) throws SQLException, IOException {
        try (Connection connection = DriverManager.getConnection("jdbc:felucca:mem:airport");
                Statement statement = connection.createStatement();
                Statement query = connection.createStatement()) {
            statement.execute("CREATE TABLE aircraft (type VARCHAR(20) PRIMARY KEY, picture IMAGE)");
            statement.execute("CREATE TABLE seen (frame_no INT PRIMARY KEY, frame IMAGE)");
            statement.execute("CREATE STREAM runway (frame_no INT, ts TIMESTAMP, frame IMAGE, WATERMARK FOR ts)");
            storeTypes(connection);
            statement.execute("""
                    CREATE STREAM labelled AS
                    SELECT r.frame_no, nearest.type
                    FROM runway r, LATERAL (
                      SELECT a.type FROM aircraft a ORDER BY DISTANCE(r.frame, a.picture) LIMIT 1) nearest""");
            ResultSet airliners = query.executeQuery("""
                    SELECT r.frame_no, r.frame
                    FROM runway r [RANGE 10 SECONDS SLIDE 1 MINUTE]
                    JOIN labelled l [RANGE 10 SECONDS SLIDE 1 MINUTE] ON r.frame_no = l.frame_no
                    WHERE l.type = 'airliner'
                    ORDER BY r.frame_no""");
            film(connection);
            statement.execute("CLOSE STREAM runway");

            try (PreparedStatement keep = connection.prepareStatement("INSERT INTO seen VALUES (?, ?)")) {
                while (airliners.next()) {
                    long minute = airliners.getTimestamp("_time").getTime() / 60_000;
                    System.out.println("minute " + minute + ": an airliner in frame " + airliners.getInt(1));
                    keep.setInt(1, airliners.getInt(1));
                    keep.setBytes(2, airliners.getBytes(2));
                    keep.executeUpdate();
                }
            }
            if (arguments.length > 0) {
                ResultSet mosaic = statement.executeQuery("SELECT MOSAIC(frame) FROM seen");
                mosaic.next();
                Files.write(Path.of(arguments[0]), mosaic.getBytes(1));
            }
            statement.execute("SHUTDOWN");
        }
    }

    private static void storeTypes(Connection connection) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO aircraft VALUES (?, ?)")) {
            for (String type : TYPES) {
                insert.setString(1, type);
                insert.setObject(2, draw(type, 0, 0, 0));
                insert.executeUpdate();
            }
        }
    }

    /** Three minutes, with a frame every two seconds. The types take turns, for seven frames each. */
    private static void film(Connection connection) throws SQLException {
        Random shake = new Random(1);
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO runway VALUES (?, ?, ?)")) {
            for (int frame = 0; frame < 90; frame++) {
                String type = TYPES.get((frame + 1) / 7 % TYPES.size());
                insert.setInt(1, frame);
                insert.setTimestamp(2, new Timestamp(2000L * frame));
                insert.setObject(
                        3, draw(type, shake.nextInt(-6, 7), shake.nextInt(-4, 5), shake.nextDouble(-0.05, 0.05)));
                insert.executeUpdate();
            }
        }
    }

    /** An aircraft from below, against the sky. */
    private static BufferedImage draw(String type, int right, int down, double turn) {
        BufferedImage image = new BufferedImage(160, 120, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        pen.setPaint(new GradientPaint(0, 0, new Color(0x7fb2e5), 0, 120, new Color(0xdcebf7)));
        pen.fillRect(0, 0, 160, 120);
        pen.translate(80 + right, 60 + down);
        pen.rotate(turn);
        pen.setColor(new Color(0x37414d));
        switch (type) {
            case "airliner" -> {
                pen.fillRoundRect(-60, -7, 120, 14, 30, 14);
                pen.fill(wings(24, -2, -18, 50));
                pen.fill(wings(-44, -56, -58, 20));
            }
            case "delta" -> {
                pen.fillOval(-50, -5, 112, 10);
                pen.fill(wings(35, -45, -42, 38));
            }
            default -> {
                pen.fillOval(-35, -3, 66, 6);
                pen.fill(wings(16, 6, 12, 55));
                pen.fill(wings(-28, -34, -31, 11));
            }
        }
        pen.dispose();
        return image;
    }

    private static Polygon wings(int front, int back, int tip, int span) {
        return new Polygon(
                new int[] {front, tip + 2, tip - 3, back, tip - 3, tip + 2},
                new int[] {0, span, span, 0, -span, -span},
                6);
    }
}
