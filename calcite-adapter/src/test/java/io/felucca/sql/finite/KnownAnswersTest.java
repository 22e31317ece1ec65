package io.felucca.sql.finite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.felucca.api.FeluccaException;
import io.felucca.value.Texts;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Calls each everyday function, and checks the rules on which other databases differ. */
class KnownAnswersTest {
    static Stream<String> lines() throws IOException {
        return AgainstH2Test.lines("answers.sql");
    }

    @ParameterizedTest
    @MethodSource("lines")
    void answer(String line) {
        String[] parts = line.split(" => ", -1);
        String sql = "SELECT " + parts[0];
        MemoryTables tables = new MemoryTables();
        if (parts[1].startsWith("!")) {
            assertThatThrownBy(() -> tables.query(sql), "%s", sql)
                    .isInstanceOfSatisfying(
                            FeluccaException.class,
                            failure -> assertThat("!" + failure.state().code() + " " + failure.getMessage())
                                    .as(sql)
                                    .startsWith(parts[1]));
        } else {
            assertThat(tables.query(sql).stream()
                            .map(row -> row.stream().map(Texts::quote).collect(Collectors.joining(", ")))
                            .collect(Collectors.joining("; ")))
                    .as(sql)
                    .isEqualTo(parts[1]);
        }
    }
}
