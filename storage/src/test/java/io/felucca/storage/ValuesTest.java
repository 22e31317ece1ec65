package io.felucca.storage;

import static io.felucca.storage.TestDatabase.assertFails;
import static io.felucca.storage.TestDatabase.change;
import static io.felucca.storage.TestDatabase.equal;
import static io.felucca.storage.TestDatabase.insert;
import static io.felucca.storage.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.runtime.scan.Restriction;
import io.felucca.runtime.scan.Restriction.Comparison;
import io.felucca.storage.definition.IndexDefinition;
import io.felucca.storage.definition.StoreKind;
import io.felucca.value.Ordering;
import io.felucca.value.Timestamps;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every value comes back exactly, is found by an index, and is a key distinct from every other. */
@Timeout(60)
class ValuesTest {
    private static final String LONG_TEXT = "é€😀x".repeat(20_000);

    private static Bytes bytes(int length, int last) {
        byte[] bytes = new byte[length];
        bytes[length - 1] = (byte) last;
        return Bytes.wrap(bytes);
    }

    private static Map<Type, List<Object>> samples() {
        Map<Type, List<Object>> samples = new LinkedHashMap<>();
        samples.put(Type.BOOLEAN, List.of(false, true));
        samples.put(Type.BIGINT, List.of(Long.MIN_VALUE, 0L, Long.MAX_VALUE));
        samples.put(
                Type.DOUBLE,
                List.of(Double.NEGATIVE_INFINITY, -1.5, 0.0, Double.MIN_VALUE, Double.POSITIVE_INFINITY, Double.NaN));
        samples.put(Type.DATE, List.of(LocalDate.of(1, 1, 1), LocalDate.of(1582, 10, 10), LocalDate.of(9999, 12, 31)));
        samples.put(Type.TIME, List.of(LocalTime.MIDNIGHT, LocalTime.parse("23:59:59.999")));
        samples.put(
                Type.TIMESTAMP,
                List.of(Instant.ofEpochMilli(Timestamps.MIN), Instant.parse("1986-01-01T00:05:00.001Z")));
        samples.put(Type.INTERVAL_MONTHS, List.of(Period.ofMonths(-3), Period.of(1, 2, 0)));
        samples.put(Type.decimal(18, 2), List.of(new BigDecimal("-9999999999999999.99"), new BigDecimal("0.00")));
        samples.put(
                Type.decimal(38, 1),
                List.of(new BigDecimal("-" + "9".repeat(37) + ".9"), new BigDecimal("0.1"), new BigDecimal("28.8")));
        samples.put(
                Type.VARCHAR,
                List.of(
                        "",
                        "\0",
                        " ",
                        "A",
                        "a",
                        "a\t",
                        "a ",
                        "x".repeat(127) + "😀",
                        "x".repeat(128),
                        "x".repeat(128) + " ",
                        LONG_TEXT,
                        LONG_TEXT + "!",
                        "\ud800"));
        samples.put(
                Type.VARBINARY,
                List.of(Bytes.wrap(new byte[0]), bytes(1, 0), bytes(2, ' '), bytes(128, 1), bytes(129, 1)));
        samples.put(Type.named("IMAGE"), List.of(new Encoded(bytes(100_000, 1)), new Encoded(bytes(1_500_000, 2))));
        samples.put(Type.arrayOf(Type.DOUBLE), List.of(row(), row(1.0, Double.NaN), row((Object) null)));
        samples.put(Type.arrayOf(Type.arrayOf(Type.VARCHAR)), List.of(row(row()), row(row("", null, "\ud800"), null)));
        return samples;
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeRoundTrips(StoreKind kind) {
        try (TestDatabase db = new TestDatabase(kind)) {
            samples().forEach((type, values) -> {
                Table table = db.create("t " + type, type);
                db.index(table, IndexDefinition.Kind.UNIQUE_INDEX, 0);
                List<List<Object>> expected = new ArrayList<>();
                for (Object value : values) {
                    db.commit(tx -> insert(tx, table, value));
                    expected.add(row(value));
                }
                for (int i = 0; i < 2; i++) {
                    db.commit(tx -> insert(tx, table, new Object[] {null}));
                    expected.add(row((Object) null));
                }
                assertThat(db.committed(table)).as("%s", type).isEqualTo(expected);
                for (Object value : values) {
                    assertThat(db.committed(table, equal(0, value))).containsExactly(row(value));
                    assertFails(SqlState.DUPLICATE_KEY, "c0 = ", () -> db.commit(tx -> insert(tx, table, value)));
                }
                if (type.kind() != Type.Kind.ABSTRACT) {
                    checkRanges(db, table, values);
                }
                // Each value moves on by a row, so that long ones replace short ones and NULLs, and the reverse.
                Collections.rotate(expected, 1);
                Iterator<List<Object>> next = expected.iterator();
                db.commit(tx -> change(tx, table, old -> next.next()));
                assertThat(db.committed(table)).isEqualTo(expected);
            });
        }
    }

    private static void checkRanges(TestDatabase db, Table table, List<Object> values) {
        for (Object bound : values) {
            assertThat(db.committed(table, new Restriction(0, Comparison.LESS, bound)))
                    .isEqualTo(values.stream()
                            .filter(value -> Ordering.compare(value, bound) < 0)
                            .map(value -> row(value))
                            .toList());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aKeyMayBeWiderThanTheStoreCanIndex(StoreKind kind) {
        try (TestDatabase db = new TestDatabase(kind)) {
            Table table = db.create("t", Collections.nCopies(20, Type.VARCHAR).toArray(Type[]::new));
            db.index(
                    table,
                    IndexDefinition.Kind.PRIMARY_KEY,
                    TestDatabase.upTo(20).toArray(Integer[]::new));
            Object[] first = Collections.nCopies(20, "€".repeat(300)).toArray(new Object[0]);
            Object[] second = first.clone();
            second[19] = "other";
            db.commit(tx -> insert(tx, table, first));
            db.commit(tx -> insert(tx, table, second));
            assertFails(SqlState.DUPLICATE_KEY, "primary key", () -> db.commit(tx -> insert(tx, table, second)));
            assertThat(db.committed(table)).containsExactly(row(first), row(second));
        }
    }

    @ParameterizedTest
    @EnumSource
    void readsAndMirrorsShareOneHandleForAMediaValue(StoreKind kind) {
        try (TestDatabase db = new TestDatabase(kind)) {
            Table table = db.create("t", Type.named("IMAGE"));
            db.commit(tx -> insert(tx, table, new Encoded(bytes(1000, 7))));
            Object handle = db.committed(table).get(0).get(0);
            assertThat(db.committed(table).get(0).get(0)).isSameAs(handle);
            Mirror mirror = table.retainMirror(Long.MAX_VALUE, TestDatabase.NEVER);
            assertThat(mirror.rows().column(0).get(0)).isSameAs(handle);
        }
    }
}
