package io.felucca.runtime.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class KeyTableTest {
    private static final int[] FIRST = {0};

    private final KeyTable table = new KeyTable(List.of(Type.BIGINT));

    private static Batch rows(List<Long> values) {
        Batch rows = new Batch(List.of(Type.BIGINT), values.size());
        values.forEach(value -> rows.column(0).set(rows.addRow(), value));
        return rows;
    }

    private int[] assign(List<Long> values) {
        int[] ids = new int[values.size()];
        table.assign(rows(values), FIRST, 0, values.size(), ids);
        return ids;
    }

    @Test
    void nullIsAKeyOfItsOwnAndOtherKeysKeepTheirIds() {
        assertThat(assign(List.of(0L, 7L, 0L))).containsExactly(0, 1, 0);
        assertThat(assign(Arrays.asList(7L, null, 0L, null))).containsExactly(1, 2, 0, 2);
        assertThat(assign(List.of(0L))).containsExactly(0);
    }

    @Test
    void keysThatComeAndGoTakeNoMoreRoom() {
        int kept = assign(List.of(-1L))[0];
        for (long from = 0; from < 1_000_000; from += 1000) {
            assign(LongStream.range(from, from + 1000).boxed().toList());
            table.sweep(id -> id != kept);
        }
        assertThat(table.bytes()).isLessThan(500_000);
        int[] found = new int[2];
        table.find(rows(List.of(-1L, 5L)), FIRST, found);
        assertThat(found).containsExactly(kept, KeyTable.ABSENT);
    }
}
