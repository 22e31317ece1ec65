package io.felucca.examples;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import javax.imageio.ImageIO;

/**
 * Which scans differ from their patient's stored baseline?
 *
 * <p>Every scan differs a little, in position and brightness. Two patients also have a growth in their last one. With a
 * file name as its argument, the program writes those scans, each beside its baseline, as one PNG.
 */
public final class Health {
    private static final List<String> PATIENTS = List.of("Ada", "Ben", "Cho", "Dev");
    private static final int SIDE = 160;

    private Health() {}

    public static void main(String[] arguments) throws SQLException, IOException {
        try (Connection connection = DriverManager.getConnection("jdbc:felucca:mem:health");
                Statement statement = connection.createStatement();
                Statement query = connection.createStatement()) {
            statement.execute("CREATE TABLE baselines (patient VARCHAR(20) PRIMARY KEY, scan IMAGE)");
            statement.execute("CREATE STREAM scans (patient VARCHAR(20), visit INT, scan IMAGE)");
            storeBaselines(connection);
            ResultSet changed = query.executeQuery("""
                    SELECT s.patient, s.visit, b.scan, s.scan
                    FROM scans s JOIN baselines b ON s.patient = b.patient
                    WHERE DISTANCE(s.scan, b.scan) > 0.03""");
            scan(connection);
            statement.execute("CLOSE STREAM scans");
            List<BufferedImage> pairs = new ArrayList<>();
            while (changed.next()) {
                System.out.println(changed.getString(1) + "'s scan at visit " + changed.getInt(2) + " has changed");
                pairs.add(changed.getObject(3, BufferedImage.class));
                pairs.add(changed.getObject(4, BufferedImage.class));
            }
            statement.execute("SHUTDOWN");
            if (arguments.length > 0) {
                ImageIO.write(inARow(pairs), "png", new File(arguments[0]));
            }
        }
    }

    private static BufferedImage inARow(List<BufferedImage> scans) {
        BufferedImage row = new BufferedImage(SIDE * scans.size(), SIDE, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = row.createGraphics();
        for (int i = 0; i < scans.size(); i++) {
            pen.drawImage(scans.get(i), SIDE * i, 0, null);
        }
        pen.dispose();
        return row;
    }

    private static void storeBaselines(Connection connection) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO baselines VALUES (?, ?)")) {
            for (String patient : PATIENTS) {
                insert.setString(1, patient);
                insert.setObject(2, draw(patient, 0, false));
                insert.executeUpdate();
            }
        }
    }

    private static void scan(Connection connection) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO scans VALUES (?, ?, ?)")) {
            for (int visit = 1; visit <= 3; visit++) {
                for (String patient : PATIENTS) {
                    boolean growth = visit == 3 && (patient.equals("Ben") || patient.equals("Dev"));
                    insert.setString(1, patient);
                    insert.setInt(2, visit);
                    insert.setObject(3, draw(patient, visit, growth));
                    insert.executeUpdate();
                }
            }
        }
    }

    /** A made-up slice through a head. The patient decides what is in it, and the visit how it lies and is lit. */
    private static BufferedImage draw(String patient, int visit, boolean growth) {
        Random anatomy = new Random(patient.hashCode());
        Random session = new Random(7919L * visit + patient.hashCode());
        int light = session.nextInt(-12, 13);
        BufferedImage image = new BufferedImage(SIDE, SIDE, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        pen.translate(SIDE / 2 + session.nextInt(-2, 3), SIDE / 2 + session.nextInt(-2, 3));
        oval(pen, 150 + light, 0, 0, 64, 74);
        oval(pen, 90 + light, 0, 0, 59, 69);
        for (int fold = 0; fold < 40; fold++) {
            int shade = anatomy.nextInt(65, 120) + light;
            oval(pen, shade, anatomy.nextInt(-34, 35), anatomy.nextInt(-42, 43), anatomy.nextInt(4, 12), 8);
        }
        oval(pen, 30 + light, -10, 0, anatomy.nextInt(4, 8), 22);
        oval(pen, 30 + light, 10, 0, anatomy.nextInt(4, 8), 22);
        if (growth) {
            oval(pen, 235, anatomy.nextInt(-28, 29), anatomy.nextInt(24, 36), 18, 15);
        }
        pen.dispose();
        return image;
    }

    private static void oval(Graphics2D pen, int grey, int x, int y, int across, int down) {
        pen.setColor(new Color(grey, grey, grey));
        pen.fillOval(x - across, y - down, 2 * across, 2 * down);
    }
}
