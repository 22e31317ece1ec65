package io.felucca.examples;

import java.awt.Color;
import java.awt.Graphics2D;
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
 * Every 30 seconds, which frames from the two outer doors show a stored weapon?
 *
 * <p>The query names the costly condition first, and its plan still filters on the location before it looks at a frame.
 * With a file name as its argument, the program also writes the frames that it found as one PNG.
 */
public final class Doors {
    private static final List<String> LOCATIONS = List.of("front door", "back door", "kitchen");

    private static final String QUERY = """
            SELECT c.location, c.ts, w.name, c.frame
            FROM cams c [RANGE 30 SECONDS SLIDE 30 SECONDS], weapons w
            WHERE OBJECT_SCORE(c.frame, w.picture) > 0.5 AND c.location IN ('front door', 'back door')
            ORDER BY c.ts""";

    private Doors() {}

    public static void main(String[] arguments) throws SQLException, IOException {
        try (Connection connection = DriverManager.getConnection("jdbc:felucca:mem:doors");
                Statement statement = connection.createStatement();
                Statement query = connection.createStatement()) {
            statement.execute("CREATE TABLE weapons (name VARCHAR(20) PRIMARY KEY, picture IMAGE)");
            statement.execute("CREATE TABLE seen (frame IMAGE)");
            statement.execute("CREATE STREAM cams (location VARCHAR(20), ts TIMESTAMP, frame IMAGE, WATERMARK FOR ts)");
            try (PreparedStatement store = connection.prepareStatement("INSERT INTO weapons VALUES ('knife', ?)")) {
                BufferedImage picture = new BufferedImage(190, 60, BufferedImage.TYPE_INT_RGB);
                knife(pen(picture, new Color(0xd2cec3)), 95, 30, 0);
                store.setObject(1, picture);
                store.executeUpdate();
            }
            ResultSet plan = statement.executeQuery("EXPLAIN " + QUERY);
            while (plan.next()) {
                System.out.println(plan.getString(1));
            }

            ResultSet found = query.executeQuery(QUERY);
            film(connection);
            statement.execute("CLOSE STREAM cams");
            try (PreparedStatement keep = connection.prepareStatement("INSERT INTO seen VALUES (?)")) {
                while (found.next()) {
                    System.out.println(
                            "report at " + found.getTimestamp("_time").getTime() / 1000 + " s: a "
                                    + found.getString(3) + " at the " + found.getString(1) + " at "
                                    + found.getTimestamp(2).getTime() / 1000 + " s");
                    keep.setBytes(1, found.getBytes(4));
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

    /** A minute, with a frame every five seconds. The kitchen always has a knife, and each door has it once. */
    private static void film(Connection connection) throws SQLException {
        Random random = new Random(1);
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO cams VALUES (?, ?, ?)")) {
            for (int second = 0; second < 60; second += 5) {
                for (int camera = 0; camera < LOCATIONS.size(); camera++) {
                    BufferedImage frame = new BufferedImage(320, 240, BufferedImage.TYPE_INT_RGB);
                    Graphics2D pen = pen(frame, Color.getHSBColor(0.12f + 0.2f * camera, 0.1f, 0.85f));
                    pen.setColor(new Color(0xb39472));
                    pen.fillRect(40 + 60 * camera, 20, 110, 200);
                    pen.setColor(new Color(0x8d8a84));
                    pen.fillRect(0, 215, 320, 25);
                    pen.fillOval(130 + 60 * camera, 120, 10, 10);
                    if (camera == 2 || second == 10 + 35 * camera) {
                        knife(pen, random.nextInt(120, 200), random.nextInt(90, 150), random.nextDouble(-0.9, 0.9));
                    }
                    insert.setString(1, LOCATIONS.get(camera));
                    insert.setTimestamp(2, new Timestamp(1000L * second));
                    insert.setObject(3, frame);
                    insert.executeUpdate();
                }
            }
        }
    }

    private static Graphics2D pen(BufferedImage image, Color background) {
        Graphics2D pen = image.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        pen.setColor(background);
        pen.fillRect(0, 0, image.getWidth(), image.getHeight());
        return pen;
    }

    /** The pattern gives {@code OBJECT_SCORE} the details that a real object has. */
    private static void knife(Graphics2D pen, int x, int y, double turn) {
        pen.translate(x, y);
        pen.rotate(turn);
        pen.setColor(new Color(0x4b535c));
        pen.fillPolygon(new int[] {-25, 60, 88, 55, -25}, new int[] {-16, -16, -12, 16, 16}, 5);
        pen.setColor(new Color(0x2b1d14));
        pen.fillRoundRect(-85, -14, 60, 28, 12, 12);
        pen.fillRect(-28, -23, 6, 46);
        Random pattern = new Random(3);
        for (int mark = 0; mark < 60; mark++) {
            pen.setColor(Color.getHSBColor(0.1f, 0.1f, pattern.nextFloat(0.5f, 1)));
            pen.fillOval(
                    pattern.nextInt(-80, 55), pattern.nextInt(-13, 7), pattern.nextInt(3, 8), pattern.nextInt(3, 8));
        }
    }
}
