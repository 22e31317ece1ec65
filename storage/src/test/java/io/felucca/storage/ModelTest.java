package io.felucca.storage;

import static io.felucca.storage.TestDatabase.assertFails;
import static io.felucca.storage.TestDatabase.change;
import static io.felucca.storage.TestDatabase.equal;
import static io.felucca.storage.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Batch;
import io.felucca.api.SqlState;
import io.felucca.runtime.scan.Batches;
import io.felucca.runtime.scan.Restriction;
import io.felucca.runtime.scan.Restriction.Comparison;
import io.felucca.storage.definition.IndexDefinition;
import io.felucca.storage.definition.StoreKind;
import io.felucca.value.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random statements, commits and rollbacks against a map, with scans that stay open across them. */
@Timeout(60)
class ModelTest {
    private static final int KEYS = 600;

    private record OpenScan(Batches scan, List<List<Object>> read, List<List<Object>> expected) {}

    private final Random random = new Random(20_240_611);
    private final List<OpenScan> scans = new ArrayList<>();
    private Map<Long, Long> committed = new TreeMap<>();
    private Map<Long, Long> working = new TreeMap<>();

    @ParameterizedTest
    @EnumSource
    void everyReadSeesTheTableAsItWasWhenItBegan(StoreKind kind) {
        try (TestDatabase db = new TestDatabase(kind)) {
            Table table = db.createKeyed("t");
            db.index(table, IndexDefinition.Kind.INDEX, 1);
            Mirror mirror = table.retainMirror(Long.MAX_VALUE, TestDatabase.NEVER);
            Transaction tx = db.storage.begin();
            for (int step = 0; step < 1200; step++) {
                switch (random.nextInt(12)) {
                    case 0, 1, 2 -> insertSome(tx, table);
                    case 3, 4 -> changeSome(tx, table);
                    case 5 -> openScan(tx.snapshot(), table, working);
                    case 6 -> openScan(db.storage.begin().snapshot(), table, committed);
                    case 7, 8 -> {
                        tx.commit(db);
                        committed = new TreeMap<>(working);
                        assertThat(sorted(TestDatabase.rows(mirror.rows()))).isEqualTo(select(committed, List.of()));
                    }
                    case 9 -> {
                        tx.rollback();
                        working = new TreeMap<>(committed);
                    }
                    default -> scans.removeIf(open -> random.nextInt(3) == 0 && !advance(open));
                }
            }
            assertThat(committed).hasSizeGreaterThan(100);
        }
    }

    private void insertSome(Transaction tx, Table table) {
        List<List<Object>> rows = new ArrayList<>();
        Map<Long, Long> after = new TreeMap<>(working);
        boolean duplicate = false;
        for (int count = 1 + random.nextInt(20); count > 0; count--) {
            long key = random.nextInt(KEYS);
            if (!after.containsKey(key) || random.nextInt(40) == 0) {
                long value = random.nextInt(20);
                duplicate |= after.put(key, value) != null;
                rows.add(row(key, value));
            }
        }
        if (duplicate) {
            assertFails(SqlState.DUPLICATE_KEY, "table t", () -> TestDatabase.insertAll(tx, table, rows));
        } else {
            TestDatabase.insertAll(tx, table, rows);
            working = after;
        }
    }

    private void changeSome(Transaction tx, Table table) {
        List<Restriction> restrictions = someRestrictions();
        Restriction[] where = restrictions.toArray(Restriction[]::new);
        List<List<Object>> matched = select(working, restrictions);
        Map<Long, Long> after = new TreeMap<>(working);
        matched.forEach(old -> after.remove((Long) old.get(0)));
        if (random.nextInt(3) == 0 && !restrictions.isEmpty()) {
            assertThat(change(tx, table, old -> null, where)).isEqualTo(matched.size());
        } else {
            long shift = random.nextInt(2);
            UnaryOperator<List<Object>> update = old -> row((Long) old.get(0) + shift, ((Long) old.get(1) + 7) % 20);
            matched.stream().map(update).forEach(next -> after.put((Long) next.get(0), (Long) next.get(1)));
            if (after.size() < working.size()) {
                assertFails(SqlState.DUPLICATE_KEY, "table t", () -> change(tx, table, update, where));
                return;
            }
            assertThat(change(tx, table, update, where)).isEqualTo(matched.size());
        }
        working = after;
    }

    private List<Restriction> someRestrictions() {
        long key = random.nextInt(KEYS);
        return switch (random.nextInt(5)) {
            case 0 -> List.of();
            case 1 -> List.of(equal(0, key));
            case 2 -> List.of(equal(1, key % 20));
            case 3 -> List.of(equal(1, key % 20), new Restriction(0, Comparison.LESS, key));
            default ->
                List.of(
                        new Restriction(0, Comparison.GREATER_OR_EQUAL, key),
                        new Restriction(0, Comparison.LESS, key + random.nextInt(120)));
        };
    }

    private void openScan(Snapshot snapshot, Table table, Map<Long, Long> contents) {
        List<Restriction> restrictions = someRestrictions();
        Batches scan = TestDatabase.scan(snapshot, table, restrictions.toArray(Restriction[]::new));
        scans.add(new OpenScan(scan, new ArrayList<>(), select(contents, restrictions)));
    }

    /** Reads one batch, and at the end checks the whole. */
    private static boolean advance(OpenScan open) {
        Batch batch = open.scan().next();
        if (batch == null) {
            assertThat(sorted(open.read())).isEqualTo(open.expected());
            return false;
        }
        return open.read().addAll(TestDatabase.rows(batch));
    }

    private static List<List<Object>> sorted(List<List<Object>> rows) {
        return rows.stream().sorted(Ordering::compare).toList();
    }

    private static List<List<Object>> select(Map<Long, Long> contents, List<Restriction> restrictions) {
        return contents.entrySet().stream()
                .map(entry -> row(entry.getKey(), entry.getValue()))
                .filter(row -> restrictions.stream().allMatch(test -> holds(test, (Long) row.get(test.column()))))
                .toList();
    }

    private static boolean holds(Restriction restriction, long value) {
        long operand = (Long) restriction.value();
        return switch (restriction.comparison()) {
            case LESS -> value < operand;
            case GREATER_OR_EQUAL -> value >= operand;
            default -> value == operand;
        };
    }
}
