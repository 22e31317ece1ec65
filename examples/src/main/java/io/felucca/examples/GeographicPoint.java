package io.felucca.examples;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Which ferries are in a harbour right now? A plain Java record becomes a SQL type, with its own distance. */
public final class GeographicPoint {
    private GeographicPoint() {}

    /** A place on the Earth, in degrees. */
    public record Point(double latitude, double longitude) {
        private static final double EARTH_RADIUS_METRES = 6_371_000;

        /** The metres along a great circle. SQL calls this as DISTANCE(a, b). */
        public double distance(Point other) {
            double north = Math.sin(Math.toRadians(other.latitude - latitude) / 2);
            double east = Math.sin(Math.toRadians(other.longitude - longitude) / 2);
            double shrink = Math.cos(Math.toRadians(latitude)) * Math.cos(Math.toRadians(other.latitude));
            return 2 * EARTH_RADIUS_METRES * Math.asin(Math.min(1, Math.sqrt(north * north + shrink * east * east)));
        }
    }

    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:felucca:mem:ferries");
                Statement statement = connection.createStatement();
                Statement query = connection.createStatement()) {
            statement.execute("CREATE TYPE point AS 'io.felucca.examples.GeographicPoint.Point'");
            statement.execute("CREATE TABLE harbours (name VARCHAR(20) PRIMARY KEY, place POINT)");
            statement.execute(
                    "INSERT INTO harbours VALUES ('Dover', POINT(51.125, 1.335)), ('Calais', POINT(50.968, 1.865))");
            statement.execute("CREATE STREAM positions (ferry VARCHAR, place POINT)");

            ResultSet inHarbour = query.executeQuery("""
                    SELECT ferry, name, p.place, DISTANCE(p.place, h.place) AS metres
                    FROM positions p [PARTITION BY ferry ROWS 1]
                    JOIN harbours h ON DISTANCE(p.place, h.place) < 2000""");

            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO positions VALUES ('Gull', ?)")) {
                for (Point place : List.of(new Point(51.12, 1.335), new Point(51.05, 1.6), new Point(50.978, 1.865))) {
                    insert.setObject(1, place);
                    insert.executeUpdate();
                }
            }

            statement.execute("CLOSE STREAM positions");
            while (inHarbour.next()) {
                Point place = inHarbour.getObject("place", Point.class);
                System.out.println(
                        inHarbour.getString("_op") + " " + inHarbour.getString("ferry") + " at " + place.latitude()
                                + " N is " + inHarbour.getInt("metres") + " m from " + inHarbour.getString("name"));
            }
        }
    }
}
