package io.felucca.cli.demo;

import io.felucca.jdbc.FeluccaDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Three scenes. Every result on the screen is read from the query that is shown above it. */
public final class Demo {
    private Demo() {}

    /** Plays on a database of its own, pausing for {@code beat} after each row. */
    public static void play(Consumer<String> out, Duration beat, boolean colour) throws SQLException {
        try (Connection connection = new FeluccaDataSource("jdbc:felucca:mem:").getConnection()) {
            Stage stage = new Stage(connection, out, beat, colour);
            stage.say("Felucca answers SQL over streams, and reports each change to the answer:");
            stage.say("+ a row enters, u it is updated, - it leaves.");
            predicateWindow(stage);
            tableJoin(stage);
            imageJoin(stage);
            stage.say("\nNow try your own: ./felucca sql. The same three are JDBC programs in examples/.");
        }
    }

    private static void predicateWindow(Stage stage) throws SQLException {
        stage.title("1. A predicate window: which machines are too hot right now?");
        stage.run("CREATE STREAM readings (machine VARCHAR, celsius INT)");
        stage.watch("SELECT machine, celsius FROM readings WINDOW (celsius > 90) KEY (machine)");
        stage.send("readings", "press", 95);
        stage.send("readings", "lathe", 60);
        stage.send("readings", "kiln", 99);
        stage.send("readings", "press", 97);
        stage.send("readings", "kiln", 80);
        stage.send("readings", "press", 70);
    }

    private static void tableJoin(Stage stage) throws SQLException {
        stage.title("2. A stream-table join: what does each order cost?");
        stage.run("CREATE TABLE prices (item VARCHAR(20) PRIMARY KEY, price DECIMAL(6, 2))");
        stage.run("INSERT INTO prices VALUES ('rope', 4.50), ('sail', 120.00)");
        stage.run("CREATE STREAM orders (item VARCHAR, quantity INT)");
        stage.watch("SELECT o.item, o.quantity * p.price AS total\nFROM orders o JOIN prices p ON o.item = p.item");
        stage.send("orders", "rope", 2);
        stage.send("orders", "sail", 1);
        stage.send("orders", "anchor", 1);
        stage.run("UPDATE prices SET price = 5.00 WHERE item = 'rope'");
        stage.send("orders", "rope", 2);
    }

    private static void imageJoin(Stage stage) throws SQLException {
        stage.title("3. An image join: which stored picture does the camera see?");
        stage.run("CREATE TABLE gallery (name VARCHAR(20) PRIMARY KEY, picture IMAGE)");
        List<Picture> gallery = List.of(Picture.boat(), Picture.house(), Picture.tree());
        for (Picture picture : gallery) {
            stage.insert("gallery", picture.name(), picture.image());
        }
        stage.say("\n" + Sketch.sideBySide(gallery));
        stage.run("CREATE STREAM camera (frame IMAGE)");
        stage.watch("SELECT g.name, ROUND(SIMILARITY(c.frame, g.picture), 3) AS score\n"
                + "FROM camera c JOIN gallery g ON SIMILARITY(c.frame, g.picture) > 0.8");
        for (Picture frame : List.of(
                Picture.tree().halved(),
                Picture.boat().brightened(),
                Picture.fish(),
                Picture.house().cropped())) {
            stage.sendAs(frame.name(), "camera", frame.image());
        }
    }
}
