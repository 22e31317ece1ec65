package io.felucca.sql.finite;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.value.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the same SQL on the same random rows here and in H2. */
class AgainstH2Test {
    private static final long SEED = Long.getLong("seed", 1);
    private static final MathContext COMPARED_DIGITS = new MathContext(9);
    private static final MemoryTables TABLES = new MemoryTables();
    private static Connection h2;

    @BeforeAll
    static void load() throws SQLException {
        h2 = DriverManager.getConnection("jdbc:h2:mem:;DEFAULT_NULL_ORDERING=HIGH");
        Random random = new Random(SEED);
        create("a", RandomTables.rows(30, random));
        create("b", RandomTables.rows(40, random));
        create("c", RandomTables.rows(12, random));
        create("big", RandomTables.rows(2500, random));
        create("nothing", List.of());
    }

    @AfterAll
    static void close() throws SQLException {
        h2.close();
    }

    static Stream<String> queries() throws IOException {
        return lines("queries.sql");
    }

    /** The lines of a resource that are not blank or comments. */
    static Stream<String> lines(String resource) throws IOException {
        try (InputStream in = AgainstH2Test.class.getResourceAsStream(resource)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("--"));
        }
    }

    @ParameterizedTest
    @MethodSource("queries")
    void query(String line) throws SQLException {
        String[] spellings = line.split(" <=> ", -1);
        compare(spellings[0], spellings[spellings.length - 1]);
    }

    static IntStream rounds() {
        return IntStream.range(0, Integer.getInteger("rounds", 40));
    }

    @ParameterizedTest
    @MethodSource("rounds")
    void randomExpressions(int round) throws SQLException {
        RandomExpressions random = new RandomExpressions(new Random(1_000_003 * SEED + round));
        String list = IntStream.range(0, 4).mapToObj(i -> random.any(3)).collect(Collectors.joining(", "));
        String select = "SELECT id, " + list + " FROM b";
        compare(select, select);
        String filter = "SELECT id FROM b WHERE " + random.of('B', 3);
        compare(filter, filter);
    }

    private static void compare(String sql, String forH2) throws SQLException {
        List<String> actual =
                TABLES.query(sql).stream().map(AgainstH2Test::text).toList();
        List<String> expected = inH2(forH2);
        if (sql.matches(".*ORDER BY [^()]*")) {
            assertThat(actual).as(sql).isEqualTo(expected);
        } else {
            assertThat(actual.stream().sorted().toList())
                    .as(sql)
                    .isEqualTo(expected.stream().sorted().toList());
        }
    }

    private static void create(String name, List<List<Object>> rows) throws SQLException {
        TABLES.add(RandomTables.relation(name), rows);
        String columns = RandomTables.FIELDS.stream()
                .map(field -> field.name() + " " + field.type())
                .collect(Collectors.joining(", "));
        try (Statement statement = h2.createStatement()) {
            statement.execute("CREATE TABLE " + name + " (" + columns + ", PRIMARY KEY (id))");
            statement.execute("CREATE INDEX ON " + name + " (k)");
        }
        try (PreparedStatement insert =
                h2.prepareStatement("INSERT INTO " + name + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
            for (List<Object> row : rows) {
                for (int i = 0; i < row.size(); i++) {
                    Object value = row.get(i);
                    insert.setObject(
                            i + 1,
                            value instanceof Instant time ? LocalDateTime.ofInstant(time, ZoneOffset.UTC) : value);
                }
                insert.executeUpdate();
            }
        }
    }

    private static List<String> inH2(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = h2.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(value(result, i));
                }
                rows.add(text(row));
            }
        }
        return rows;
    }

    private static Object value(ResultSet result, int column) throws SQLException {
        Object value = result.getObject(column);
        if (value instanceof java.sql.Timestamp) {
            return result.getObject(column, LocalDateTime.class).toInstant(ZoneOffset.UTC);
        }
        return value instanceof java.sql.Array array ? Arrays.asList((Object[]) array.getArray()) : value;
    }

    /** The two differ in the types of numbers, and in the last digits of what is not exact. */
    private static String text(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(AgainstH2Test::text).toList().toString();
        } else if (value instanceof Number) {
            return new BigDecimal(value.toString())
                    .setScale(9, RoundingMode.HALF_UP)
                    .round(COMPARED_DIGITS)
                    .stripTrailingZeros()
                    .toPlainString();
        }
        return Texts.quote(value);
    }
}
