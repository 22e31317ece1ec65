package io.felucca.connectors;

import static io.felucca.connectors.CsvFile.column;
import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Field;
import io.felucca.api.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadRecordsTest {
    private static final List<Field> FIELDS = List.of(column("id", Type.INTEGER), column("note", Type.VARCHAR));

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "x,b|column id: cannot convert 'x' to INTEGER",
                "2|has 1 cell where 2 are expected",
                "2,b,c|Put quotes around",
                "2,\"b|quote is not closed",
                "\"2,b|quote is not closed",
                "2,\"b\"c|quote is not closed",
                "id,note|repeats the header"
            })
    void aBadRecordCostsOnlyItself(String record, String cause) {
        for (String last : List.of("4,d", "4,\"d\"\n")) {
            CsvFile file = CsvFile.read(folder, "id,note\n1,a\n" + record + "\n3,c\n" + last, FIELDS);
            assertThat(file.rows()).containsExactly("(1, 'a')", "(3, 'c')", "(4, 'd')");
            assertThat(file.origins()).containsExactly("in.csv, line 2", "in.csv, line 4", "in.csv, line 5");
            assertThat(file.rejected())
                    .singleElement()
                    .asString()
                    .startsWith("in.csv, line 3 | " + record + " | ")
                    .contains(cause);
        }
    }

    @Test
    void aFileCutInsideAQuoteIsNoticed() {
        CsvFile file = CsvFile.read(folder, "id,note\n1,a\n2,\"b", FIELDS);
        assertThat(file.rows()).containsExactly("(1, 'a')");
        assertThat(file.rejected()).singleElement().asString().contains("line 3", "quote");
    }

    @Test
    void aCellOverTheLimitCostsOnlyItsLine() {
        CsvFile file = CsvFile.read(
                folder, "id,note\n1," + "x".repeat(500_000) + "\n2,\"b\n" + "3,c\n".repeat(99_000), FIELDS);
        assertThat(file.rows()).hasSize(99_000).containsOnly("(3, 'c')");
        assertThat(file.rejected()).hasSize(2).allMatch(rejected -> rejected.contains("longer than 100000"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void linesAreCountedRightThroughALongAndDamagedFile(String end) {
        Random random = new Random(5);
        StringBuilder text = new StringBuilder("id,note" + end);
        List<String> good = new ArrayList<>();
        List<String> bad = new ArrayList<>();
        for (int line = 2; line < 40_000; line++) {
            int kind = random.nextInt(200);
            (kind < 2 ? bad : good).add("in.csv, line " + line);
            text.append(line)
                    .append(
                            switch (kind) {
                                case 0 -> ",\"open";
                                case 1 -> ",too,many";
                                case 2, 3, 4 -> ",\"two" + end + "lines\"";
                                case 5 -> ",\"closed\"" + end;
                                default -> ",plain";
                            })
                    .append(end);
            line += kind >= 2 && kind <= 5 ? 1 : 0;
        }
        CsvFile file = CsvFile.read(folder, text.toString(), FIELDS);
        assertThat(file.origins()).isEqualTo(good);
        assertThat(file.rejected().stream()
                        .map(rejected -> rejected.substring(0, rejected.indexOf(" |")))
                        .toList())
                .isEqualTo(bad);
    }
}
