package io.felucca.jdbc.cases;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The runner must be able to fail. */
class RowsTest {
    private static final List<List<String>> ENTER_AND_LEAVE = List.of(List.of("1", "+", "5"), List.of("1", "-", "5"));

    @Test
    void aRowCannotLeaveBeforeItEnters() {
        new Rows(List.of(List.of(1, "+", 5), List.of(1, "-", 5))).matchChanges(ENTER_AND_LEAVE, List.of(), false);
        Rows backwards = new Rows(List.of(List.of(1, "-", 5), List.of(1, "+", 5)));
        assertThatThrownBy(() -> backwards.matchChanges(ENTER_AND_LEAVE, List.of(), false))
                .hasMessageContaining("does not fit");
    }

    @Test
    void timesComeInTheScriptsOrder() {
        Rows rows = new Rows(List.of(List.of(2, "+", 6), List.of(1, "+", 5)));
        List<List<String>> expected = List.of(List.of("1", "+", "5"), List.of("2", "+", "6"));
        assertThatThrownBy(() -> rows.matchChanges(expected, List.of(), false)).hasMessageContaining("differ");
    }

    @Test
    void onlyFractionsAreRounded() {
        new Rows(List.of(List.of(1 / 3.0))).matchInAnyOrder(List.of(List.of("0.333333333")));
        Rows whole = new Rows(List.of(List.of(10_000_000_001L)));
        assertThatThrownBy(() -> whole.matchInAnyOrder(List.of(List.of("10000000000"))))
                .hasMessageContaining("differ");
    }

    @Test
    void duplicatesCount() {
        Rows rows = new Rows(List.of(List.of("a"), List.of("a")));
        assertThatThrownBy(() -> rows.matchInAnyOrder(List.of(List.of("a")))).hasMessageContaining("differ");
    }
}
