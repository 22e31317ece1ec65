package io.felucca.examples;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Which stored picture does each streamed one look most like?
 *
 * <pre>
 * ImageJoin                  draws its own pictures
 * ImageJoin STORED STREAMED  stores the pictures under one folder, and streams those under the other
 * ImageJoin FOLDER           stores the first half of each subfolder, and streams the rest
 * </pre>
 *
 * A picture's label is its subfolder, such as a person's name, or else its file name.
 */
public final class ImageJoin {
    /** {@code image} is a file's bytes or a BufferedImage. JDBC takes either. */
    private record Picture(String name, String label, Object image) {}

    private record Match(String streamedLabel, String label, double score) {}

    private ImageJoin() {}

    public static void main(String[] folders) throws SQLException, IOException {
        List<Picture> stored = new ArrayList<>();
        List<Picture> streamed = new ArrayList<>();
        if (folders.length == 0) {
            for (int seed = 1; seed <= 5; seed++) {
                stored.add(new Picture("drawing " + seed, "drawing " + seed, draw(seed, 200)));
                streamed.add(new Picture("a small copy of drawing " + seed, "drawing " + seed, draw(seed, 90)));
            }
        } else if (folders.length == 1) {
            Map<String, List<Picture>> byLabel = new LinkedHashMap<>();
            for (Picture picture : read(Path.of(folders[0]))) {
                byLabel.computeIfAbsent(picture.label(), label -> new ArrayList<>())
                        .add(picture);
            }
            for (List<Picture> pictures : byLabel.values()) {
                stored.addAll(pictures.subList(0, (pictures.size() + 1) / 2));
                streamed.addAll(pictures.subList((pictures.size() + 1) / 2, pictures.size()));
            }
        } else {
            stored.addAll(read(Path.of(folders[0])));
            streamed.addAll(read(Path.of(folders[1])));
        }
        if (stored.isEmpty() || streamed.isEmpty()) {
            throw new IOException("found " + stored.size() + " pictures to store and " + streamed.size()
                    + " to stream. Name two folders of pictures, or one that has a subfolder for each label.");
        }

        Map<String, Match> best = join(stored, streamed);
        best.forEach(
                (name, match) -> System.out.printf("%s looks like %s (%.2f)%n", name, match.label(), match.score()));
        long right = best.values().stream()
                .filter(match -> match.label().equals(match.streamedLabel()))
                .count();
        System.out.println(right + " of " + streamed.size() + " matched a picture with their own label");
    }

    private static Map<String, Match> join(List<Picture> stored, List<Picture> streamed) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:felucca:mem:pictures");
                Statement statement = connection.createStatement();
                Statement query = connection.createStatement()) {
            statement.execute("CREATE TABLE gallery (name VARCHAR, label VARCHAR, picture IMAGE)");
            statement.execute("CREATE STREAM camera (name VARCHAR, label VARCHAR, picture IMAGE)");
            insert(connection, "INSERT INTO gallery VALUES (?, ?, ?)", stored);

            ResultSet pairs = query.executeQuery("""
                    SELECT c.name, c.label, g.label, SIMILARITY(c.picture, g.picture)
                    FROM camera c JOIN gallery g ON SIMILARITY(c.picture, g.picture) > 0.3""");
            insert(connection, "INSERT INTO camera VALUES (?, ?, ?)", streamed);
            statement.execute("CLOSE STREAM camera");

            Map<String, Match> best = new LinkedHashMap<>();
            while (pairs.next()) {
                Match match = new Match(pairs.getString(2), pairs.getString(3), pairs.getDouble(4));
                best.merge(pairs.getString(1), match, (a, b) -> a.score() >= b.score() ? a : b);
            }
            statement.execute("SHUTDOWN");
            return best;
        }
    }

    private static void insert(Connection connection, String sql, List<Picture> pictures) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement(sql)) {
            for (Picture picture : pictures) {
                insert.setString(1, picture.name());
                insert.setString(2, picture.label());
                insert.setObject(3, picture.image());
                try {
                    insert.executeUpdate();
                } catch (SQLException e) {
                    System.err.println("skipped " + picture.name() + ": " + e.getMessage());
                }
            }
        }
    }

    /** The pictures under a folder. Shorter names come first, which puts 9.png before 10.png. */
    private static List<Picture> read(Path folder) throws IOException {
        List<Picture> pictures = new ArrayList<>();
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> files = all.filter(
                            file -> file.toString().matches("(?i).*\\.(png|jpe?g|gif|bmp|tiff?|webp|p[bgp]m)"))
                    .sorted(Comparator.comparing((Path file) -> file.toString().length())
                            .thenComparing(Path::toString))
                    .toList();
            for (Path file : files) {
                Path name = folder.relativize(file);
                pictures.add(new Picture(name.toString(), name.getName(0).toString(), Files.readAllBytes(file)));
            }
        }
        return pictures;
    }

    /** Coloured discs. One seed gives the same drawing at any size. */
    private static BufferedImage draw(int seed, int side) {
        Random random = new Random(seed);
        BufferedImage image = new BufferedImage(side, side, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.scale(side / 100.0, side / 100.0);
        for (int i = 0; i < 20; i++) {
            pen.setColor(new Color(random.nextInt(1 << 24)));
            pen.fillOval(random.nextInt(100) - 20, random.nextInt(100) - 20, 40, 40);
        }
        pen.dispose();
        return image;
    }
}
