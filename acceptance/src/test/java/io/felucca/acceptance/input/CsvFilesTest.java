package io.felucca.acceptance.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The file connector through JDBC, on real files. */
@Timeout(60)
class CsvFilesTest {
    private Scratch database;

    @BeforeEach
    void open() throws SQLException {
        database = new Scratch("h2");
    }

    @AfterEach
    void close() throws SQLException {
        database.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "comma_in_quotes",
                "empty",
                "empty_crlf",
                "escaped_quotes",
                "json",
                "newlines",
                "newlines_crlf",
                "quotes_and_newlines",
                "simple",
                "simple_crlf",
                "utf8"
            })
    void readsCsvSpectrum(String name) throws SQLException, IOException {
        Path json = Scratch.data("csv-spectrum/json/" + name + ".json");
        List<Map<String, String>> expected = new ObjectMapper().readValue(json.toFile(), new TypeReference<>() {});
        String columns = String.join("\" VARCHAR, \"", expected.get(0).keySet());
        create("(\"" + columns + "\" VARCHAR)", Scratch.data("csv-spectrum/csvs/" + name + ".csv"));
        assertThat(database.rows("SELECT * FROM s"))
                .isEqualTo(
                        expected.stream().map(row -> List.copyOf(row.values())).toList());
    }

    @ParameterizedTest
    @CsvSource({"0,3666", "0.1,1281", "1,20", "4,0"})
    void messagesFromMobileNetworksLoseExactlyTheLateOnes(String delay, int late) throws SQLException {
        create(
                "(s_client_detection_time BIGINT, s_device_id VARCHAR, WATERMARK FOR s_client_detection_time AS"
                        + " s_client_detection_time - INTERVAL '" + delay + "' SECOND)",
                Scratch.data("events/ooo_umts_d2.csv"));
        List<List<String>> rows = database.rows("SELECT s_client_detection_time FROM s");
        assertThat(rows.stream().map(row -> row.get(0)).toList())
                .hasSize(10_800 - late)
                .isSorted();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            capmetro_bus_2015-03-07.csv|44564|[2010, 2015-03-07 16:03:34, 0.0, 320, 1388007, 30.231535, -97.73347, NORTHBOUND]
            ooo_umts_d2.csv|10800|68507, 865, 28, 894, 0, 0, null, null, null, null]
            wsn_singlehop.csv|18914|[1, 1, 1, 45.93, 27.97, 0]
            """)
    void infersTheColumnsOfRealFiles(String name, int count, String first) throws SQLException {
        create("", Scratch.data("events/" + name));
        List<List<String>> rows = database.rows("SELECT * FROM s");
        assertThat(rows).hasSize(count);
        assertThat(rows.get(0).toString()).endsWith(first);
    }

    @Test
    void sortsTheBusFileWithinItsDelay() throws SQLException {
        create(
                "(vehicle_id INT, timestamp TIMESTAMP, WATERMARK FOR timestamp AS timestamp - INTERVAL '17' HOUR)",
                Scratch.data("events/capmetro_bus_2015-03-07.csv"));
        List<List<String>> rows = database.rows("SELECT vehicle_id, timestamp FROM s");
        assertThat(rows.stream().map(row -> row.get(1)).toList())
                .hasSize(44_564)
                .isSorted();
        assertThat(rows.stream().map(row -> row.get(0)).distinct()).hasSize(158);
    }

    @Test
    void badRecordsAreDeadLettersAndEachQueryReadsFromTheStart(@TempDir Path folder) throws SQLException, IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), "ts,n\n1,1\n2,two\n,3\n4,\"4\n5,5\n");
        create("(n INT, ts BIGINT, WATERMARK FOR ts)", file);
        ResultSet result = database.open("SELECT n FROM s");
        assertThat(Scratch.rows(result)).containsExactly(List.of("1"), List.of("5"));
        assertThat((Throwable) result.getWarnings()).isNotNull();
        assertThat(database.rows("SELECT * FROM sys.dead_letters"))
                .hasSize(3)
                .asString()
                .contains("line 3", "'two'", "line 4", "line 5", "quote");
        assertThat(database.rows("SELECT n FROM s")).hasSize(2);
    }

    @Test
    void anInferredColumnCanBeTheTime(@TempDir Path folder) throws SQLException, IOException {
        Path file = Files.writeString(folder.resolve("a.csv"), "v,at\n1,2020-01-01 00:00:00\n2,2020-01-01 00:00:05\n");
        create("(WATERMARK FOR at)", file);
        assertThat(database.rows("SELECT MAX(v) FROM s [RANGE 1 SECOND SLIDE 1 SECOND]"))
                .containsExactly(List.of("1"), List.of("2"));
    }

    private void create(String columns, Path file) throws SQLException {
        database.execute(
                "CREATE STREAM s " + columns + " WITH (connector = 'file', path = " + Scratch.literal(file) + ")");
    }
}
