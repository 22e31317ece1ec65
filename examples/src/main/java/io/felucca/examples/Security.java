package io.felucca.examples;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.RadialGradientPaint;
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
import java.util.Random;
import java.util.function.Consumer;

/**
 * Watches a camera for a stored weapon, a wanted face and violent motion, and cuts a clip around each.
 *
 * <p>With a file name as its argument, the program writes three frames of each clip as one PNG, and the clips beside it.
 */
public final class Security {
    private static final int FRAMES_PER_SECOND = 5;

    /** A threat is news when the last 30 seconds did not already hold it. */
    private static final String THREATS = """
            CREATE STREAM threats AS SELECT ISTREAM(what) FROM (
              SELECT 'weapon: ' || w.name AS what
              FROM cam c [RANGE 30 SECONDS] JOIN weapons w ON OBJECT_SCORE(c.frame, w.picture) > 0.5
              UNION
              SELECT 'wanted: ' || p.name
              FROM cam c [RANGE 30 SECONDS], TABLE(FACES(c.frame)) f, wanted p
              WHERE FACE_SIMILARITY(f.crop, p.photo) > 0.5
              UNION
              SELECT 'violent motion' FROM cam [RANGE 30 SECONDS] HAVING MOTION(frame) > 0.4)""";

    /** DSTREAM delays each threat by a second, so its clip runs from three seconds before it to one after. */
    private static final String CLIPS = """
            SELECT ISTREAM(t.what, CLIP(c.frame, c.ts) AS clip)
            FROM (SELECT DSTREAM(what) FROM threats [RANGE 1 SECOND]) t [NOW], cam c [RANGE 4 SECONDS]
            GROUP BY t.what""";

    private Security() {}

    public static void main(String[] arguments) throws SQLException, IOException {
        try (Connection connection = DriverManager.getConnection("jdbc:felucca:mem:security");
                Statement statement = connection.createStatement();
                Statement query = connection.createStatement()) {
            statement.execute("CREATE TABLE weapons (name VARCHAR(20) PRIMARY KEY, picture IMAGE)");
            statement.execute("CREATE TABLE wanted (name VARCHAR(20) PRIMARY KEY, photo IMAGE)");
            statement.execute("CREATE TABLE evidence (at_second INT, what VARCHAR(40), clip VIDEO)");
            statement.execute("CREATE STREAM cam (ts TIMESTAMP, frame IMAGE, WATERMARK FOR ts)");
            insert(connection, "weapons VALUES (?, ?)", "pistol", picture(130, 100, pen -> pistol(pen, 10, 12)));
            insert(connection, "wanted VALUES (?, ?)", "Mallory", picture(110, 130, pen -> face(pen, 55, 65)));
            statement.execute(THREATS);
            ResultSet clips = query.executeQuery(CLIPS);

            for (int frame = 0; frame < 17 * FRAMES_PER_SECOND; frame++) {
                Timestamp time = new Timestamp(1000L * frame / FRAMES_PER_SECOND);
                insert(connection, "cam VALUES (?, ?)", time, hall(frame));
            }
            statement.execute("CLOSE STREAM cam");

            while (clips.next()) {
                long second = clips.getTimestamp("_time").getTime() / 1000 - 1;
                insert(connection, "evidence VALUES (?, ?, ?)", second, clips.getString(1), clips.getBytes(2));
            }
            ResultSet kept = statement.executeQuery("SELECT *, DURATION(clip) FROM evidence ORDER BY at_second");
            while (kept.next()) {
                System.out.println("second " + kept.getInt(1) + ", " + kept.getString(2) + ", with a clip of "
                        + Math.round(kept.getDouble(4)) + " seconds");
                if (arguments.length > 0) {
                    Files.write(
                            Path.of(arguments[0]).resolveSibling("threat-" + kept.getInt(1) + ".mp4"),
                            kept.getBytes(3));
                }
            }
            if (arguments.length > 0) {
                ResultSet mosaic = statement.executeQuery("""
                        SELECT MOSAIC(RESIZE(frame, 200)) FROM evidence, TABLE(FRAMES(clip))
                        WHERE frame_no IN (8, 14, 19)""");
                mosaic.next();
                Files.write(Path.of(arguments[0]), mosaic.getBytes(1));
            }
            statement.execute("SHUTDOWN");
        }
    }

    private static void insert(Connection connection, String target, Object... values) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO " + target)) {
            for (int i = 0; i < values.length; i++) {
                insert.setObject(i + 1, values[i]);
            }
            insert.executeUpdate();
        }
    }

    /** A pistol crosses from second 3, and a face from second 7. From second 14, a crate is thrown about. */
    private static BufferedImage hall(int frame) {
        return picture(320, 240, pen -> {
            pen.setPaint(new GradientPaint(0, 0, new Color(0xdedad0), 0, 240, new Color(0xbdb8ac)));
            pen.fillRect(0, 0, 320, 240);
            pen.setColor(new Color(0x8d8a84));
            pen.fillRect(0, 200, 320, 40);
            int thrown = Math.max(0, frame - 14 * FRAMES_PER_SECOND + 1);
            crate(pen, 20 + 36 * Math.abs((thrown + 4) % 8 - 4), 165);
            pistol(pen, -110 + 14 * (frame - 3 * FRAMES_PER_SECOND), 50);
            face(pen, -50 + 14 * (frame - 7 * FRAMES_PER_SECOND), 85);
        });
    }

    private static BufferedImage picture(int width, int height, Consumer<Graphics2D> drawing) {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        pen.setColor(new Color(0xd2cec3));
        pen.fillRect(0, 0, width, height);
        drawing.accept(pen);
        pen.dispose();
        return image;
    }

    private static void crate(Graphics2D pen, int x, int y) {
        Random grain = new Random(2);
        for (int plank = 0; plank < 30; plank++) {
            pen.setColor(Color.getHSBColor(0.08f, 0.6f, grain.nextFloat(0.3f, 0.8f)));
            pen.fillRect(x + plank % 6 * 12, y + plank / 6 * 12, 12, 12);
        }
    }

    /** The engraving gives {@code OBJECT_SCORE} the details that a real object has. */
    private static void pistol(Graphics2D pen, int x, int y) {
        pen.setColor(new Color(0x23262b));
        pen.fillRoundRect(x, y, 110, 26, 6, 6);
        pen.fillPolygon(new int[] {x + 8, x + 42, x + 32, x}, new int[] {y + 24, y + 24, y + 76, y + 76}, 4);
        pen.setStroke(new BasicStroke(3));
        pen.drawOval(x + 36, y + 20, 24, 22);
        Random engraving = new Random(1);
        for (int mark = 0; mark < 50; mark++) {
            boolean onGrip = mark % 3 == 0;
            pen.setColor(Color.getHSBColor(0.1f, 0.1f, engraving.nextFloat(0.4f, 1)));
            pen.fillOval(
                    x + (onGrip ? engraving.nextInt(7, 26) : engraving.nextInt(3, 102)),
                    y + (onGrip ? engraving.nextInt(28, 68) : engraving.nextInt(2, 18)),
                    engraving.nextInt(3, 8),
                    engraving.nextInt(3, 8));
        }
    }

    private static void face(Graphics2D pen, int x, int y) {
        pen.setColor(new Color(0x33261d));
        pen.fillOval(x - 44, y - 58, 88, 90);
        pen.setPaint(new RadialGradientPaint(
                x, y, 56, new float[] {0.3f, 1}, new Color[] {new Color(0xecc3a2), new Color(0xb98463)}));
        pen.fillOval(x - 38, y - 44, 76, 100);
        for (int side : new int[] {-17, 17}) {
            shade(pen, x + side, y - 7, 16);
            pen.setColor(new Color(0x33261d));
            pen.fillRoundRect(x + side - 11, y - 19, 22, 4, 4, 4);
            pen.setColor(new Color(0xd9d2cc));
            pen.fillOval(x + side - 8, y - 10, 16, 7);
            pen.setColor(new Color(0x1d1510));
            pen.fillOval(x + side - 4, y - 11, 8, 8);
            shade(pen, x + side / 3, y + 16, 6);
        }
        pen.setColor(new Color(0x8f4a42));
        pen.fillOval(x - 14, y + 28, 28, 7);
    }

    private static void shade(Graphics2D pen, int x, int y, int radius) {
        pen.setPaint(new RadialGradientPaint(
                x, y, radius, new float[] {0, 1}, new Color[] {new Color(70, 40, 25, 200), new Color(70, 40, 25, 0)}));
        pen.fillOval(x - radius, y - radius, 2 * radius, 2 * radius);
    }
}
