package io.felucca.storage;

import static io.felucca.storage.TestDatabase.NEVER;
import static io.felucca.storage.TestDatabase.add;
import static io.felucca.storage.TestDatabase.assertFails;
import static io.felucca.storage.TestDatabase.change;
import static io.felucca.storage.TestDatabase.equal;
import static io.felucca.storage.TestDatabase.insert;
import static io.felucca.storage.TestDatabase.read;
import static io.felucca.storage.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.runtime.scan.Batches;
import io.felucca.runtime.scan.Restriction;
import io.felucca.runtime.scan.Restriction.Comparison;
import io.felucca.session.Cancellation;
import io.felucca.storage.definition.ColumnDefinition;
import io.felucca.storage.definition.IndexDefinition;
import io.felucca.storage.definition.StoreKind;
import io.felucca.storage.definition.TableDefinition;
import io.felucca.storage.row.Row;
import io.felucca.storage.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
@ParameterizedClass
@EnumSource(StoreKind.class)
class TransactionTest {
    @Parameter
    StoreKind kind;

    private TestDatabase db;
    private Table table;
    private Transaction first;
    private Transaction second;

    @BeforeEach
    void open() {
        open(Budget.standard());
    }

    private void open(Budget budget) {
        db = new TestDatabase(null, kind, budget);
        table = db.createKeyed("t");
        db.commit(tx -> TestDatabase.insertAll(tx, table, List.of(row(1L, 0L), row(2L, 0L))));
        first = db.storage.begin();
        second = db.storage.begin();
    }

    @AfterEach
    void close() {
        db.close();
    }

    /** Starts work on a thread, and returns once it waits for a lock or is done. */
    private static Future<?> waiting(Runnable work) {
        FutureTask<?> task = new FutureTask<>(work, null);
        Thread thread = new Thread(task);
        thread.start();
        while (!task.isDone() && thread.getState() != Thread.State.TIMED_WAITING) {
            assertThat(Thread.currentThread().isInterrupted()).as("timed out").isFalse();
        }
        return task;
    }

    private static Future<?> started(Runnable work) {
        FutureTask<?> task = new FutureTask<>(work, null);
        new Thread(task).start();
        return task;
    }

    private static void inParallel(int threads, Consumer<Integer> work) throws Exception {
        List<Future<?>> tasks = IntStream.range(0, threads)
                .<Future<?>>mapToObj(number -> started(() -> work.accept(number)))
                .toList();
        for (Future<?> task : tasks) {
            task.get();
        }
    }

    @Test
    void openTransactionsBlockNeitherReadersNorWritersOfOtherRows() {
        add(first, table, 1, 5);
        List<Transaction> many = Stream.generate(db.storage::begin).limit(100).toList();
        for (int i = 0; i < many.size(); i++) {
            insert(many.get(i), table, 10L + i, 0L);
        }
        db.commit(tx -> add(tx, table, 2, 7));
        assertThat(db.committed(table)).containsExactly(row(1L, 0L), row(2L, 7L));
        assertThat(read(first.snapshot(), table)).containsExactly(row(1L, 5L), row(2L, 7L));
        assertThat(table.retainMirror(Long.MAX_VALUE, NEVER).rows().size()).isEqualTo(2);
        many.forEach(tx -> tx.commit(db));
        assertThat(db.committed(table)).hasSize(102);
    }

    @Test
    void concurrentTransfersLoseNothingAndAreNeverSeenHalfDone() throws Exception {
        Table other = db.createKeyed("other");
        db.commit(tx -> insert(tx, other, 1L, 0L));
        inParallel(8, thread -> {
            for (int i = 0; i < 100; i++) {
                db.commit(tx -> {
                    add(tx, table, 1, 1);
                    add(tx, other, 1, -1);
                });
                Snapshot snapshot = db.storage.begin().snapshot();
                long here = (Long) read(snapshot, table, equal(0, 1L)).get(0).get(1);
                assertThat(read(snapshot, other)).containsExactly(row(1L, -here));
            }
        });
        assertThat(db.committed(table)).containsExactly(row(1L, 800L), row(2L, 0L));
    }

    @Test
    void ddlDisturbsNoConcurrentWork() throws Exception {
        inParallel(3, thread -> {
            for (int i = 0; i < 20; i++) {
                if (thread == 0) {
                    Table other = db.createKeyed("other");
                    db.commit(tx -> insert(tx, other, 1L, 1L));
                    db.storage.dropIndex(table, db.index(table, IndexDefinition.Kind.INDEX, 1), NEVER);
                    db.storage.dropTable(other, NEVER);
                } else {
                    for (int k = 0; k < 10; k++) {
                        db.commit(tx -> add(tx, table, thread, 1));
                        assertThat(db.committed(table, new Restriction(1, Comparison.GREATER_OR_EQUAL, 0L)))
                                .hasSize(2);
                    }
                }
            }
        });
        assertThat(db.committed(table)).containsExactly(row(1L, 200L), row(2L, 200L));
    }

    @Test
    void racingUpsertsOfANewKeyAllSucceed() throws Exception {
        inParallel(6, thread -> {
            for (long i = 100; i < 150; i++) {
                long key = i;
                db.commit(tx -> tx.write(table, NEVER, (snapshot, edits) -> {
                    List<List<Object>> found =
                            TestDatabase.drain(snapshot.scan(table, List.of(1, 2), List.of(equal(0, key)), NEVER));
                    if (found.isEmpty()) {
                        edits.insert(new Row(0, new Object[] {key, 1L}));
                    } else {
                        long count = (Long) found.get(0).get(0);
                        edits.update(
                                new Row((Long) found.get(0).get(1), new Object[] {key, count}),
                                new Row(0, new Object[] {key, count + 1}));
                    }
                }));
            }
        });
        assertThat(db.committed(table, equal(1, 6L))).hasSize(50);
    }

    @Test
    void anInsertWaitsForTheFateOfItsKey() throws Exception {
        change(first, table, old -> null, equal(0, 1L));
        Future<?> reuse = waiting(() -> insert(second, table, 1L, 9L));
        first.commit(db);
        reuse.get();
        Future<?> clash = waiting(() -> insert(first, table, 1L, 8L));
        second.commit(db);
        assertThatThrownBy(clash::get).hasMessageContaining("two rows with c0 = 1, against its primary key");
        assertThat(db.committed(table)).containsExactly(row(2L, 0L), row(1L, 9L));
    }

    @Test
    void aDeadlockFailsOneStatementAtOnce() throws Exception {
        add(first, table, 1, 1);
        add(second, table, 2, 10);
        Future<?> blocked = waiting(() -> add(first, table, 2, 1));
        assertFails(
                SqlState.TRANSACTION_CONFLICT,
                "deadlock: the row of table t with c0 = 1",
                () -> add(second, table, 1, 10));
        second.rollback();
        blocked.get();
        first.commit(db);
        assertThat(db.committed(table)).containsExactly(row(1L, 1L), row(2L, 1L));
    }

    @Test
    void aWaitCanBeCancelled() {
        insert(first, table, 3L, 0L);
        Cancellation cancellation = new Cancellation(0);
        Future<?> blocked = waiting(() -> second.write(
                table, cancellation, (snapshot, edits) -> edits.insert(new Row(0, new Object[] {3L, 1L}))));
        cancellation.cancel();
        assertThatThrownBy(blocked::get).hasMessageContaining("cancelled");
        assertThat(second.isEmpty()).isTrue();
    }

    @Test
    void closingTheDatabaseEndsAWait() {
        insert(first, table, 3L, 0L);
        Future<?> blocked = waiting(() -> insert(second, table, 3L, 1L));
        db.close();
        assertThatThrownBy(blocked::get).hasMessageContaining("the database has shut down");
    }

    @Test
    void waitsAndSizesHaveLimits() {
        db.close();
        open(new Budget(Duration.ofMillis(50), 100_000, 10_000));
        add(first, table, 1, 1);
        assertFails(SqlState.TRANSACTION_CONFLICT, "the row of table t with c0 = 1", () -> add(second, table, 1, 1));
        assertFails(SqlState.TRANSACTION_CONFLICT, "table t", () -> db.storage.dropTable(table, NEVER));
        List<List<Object>> many =
                LongStream.range(10, 1000).mapToObj(key -> row(key, 0L)).toList();
        assertFails(SqlState.OVER_LIMIT, "Commit in smaller parts", () -> TestDatabase.insertAll(first, table, many));
        first.commit(db);

        Snapshot old = first.snapshot();
        for (int i = 0; i < 200; i++) {
            db.commit(tx -> add(tx, table, 2, 1));
        }
        assertFails(SqlState.OVER_LIMIT, "changed too much", () -> read(old, table));
        assertThat(db.committed(table)).containsExactly(row(1L, 1L), row(2L, 200L));
    }

    @Test
    void aFailedUnitLeavesNoWritesOrLocksAndTheTransactionGoesOn() {
        add(first, table, 1, 1);
        assertFails(
                SqlState.DUPLICATE_KEY,
                "c0 = 1",
                () -> first.atomically(() -> {
                    add(first, table, 2, 1);
                    insert(first, table, 3L, 0L);
                    insert(first, table, 1L, 0L);
                    return 0;
                }));
        db.commit(tx -> add(tx, table, 2, 5));
        db.commit(tx -> insert(tx, table, 3L, 5L));
        first.commit(db);
        assertThat(db.committed(table)).containsExactly(row(1L, 1L), row(2L, 5L), row(3L, 5L));
    }

    @Test
    void aCommitThatTheOrderRefusesIsRolledBack() {
        Mirror mirror = table.retainMirror(Long.MAX_VALUE, NEVER);
        add(first, table, 1, 1);
        insert(first, table, 3L, 0L);
        assertFails(
                SqlState.BAD_DATA,
                "late",
                () -> first.commit(commit -> {
                    throw new FeluccaException(SqlState.BAD_DATA, "a late row");
                }));
        assertThat(db.committed(table)).containsExactly(row(1L, 0L), row(2L, 0L));
        assertThat(TestDatabase.rows(mirror.rows())).isEqualTo(db.committed(table));
        db.commit(tx -> insert(tx, table, 3L, 1L));
        assertThat(db.published).containsExactly(List.of("+(3, 1)"));
    }

    @Test
    void aCommitPublishesItsNetChangesWhileAQueryHoldsTheMirror() {
        Mirror mirror = table.retainMirror(Long.MAX_VALUE, NEVER);
        assertThat(table.retainMirror(Long.MAX_VALUE, NEVER)).isSameAs(mirror);
        assertFails(SqlState.OVER_LIMIT, "max_state", () -> table.retainMirror(10, NEVER));
        mirror.release();
        db.commit(tx -> {
            add(tx, table, 1, 1);
            add(tx, table, 1, 1);
            change(tx, table, old -> null, equal(0, 2L));
            insert(tx, table, 2L, 0L);
            insert(tx, table, 3L, 0L);
            change(tx, table, old -> null, equal(0, 3L));
        });
        db.commit(tx -> add(tx, table, 1, 0));
        mirror.release();
        db.commit(tx -> add(tx, table, 1, 1));
        assertThat(db.published).containsExactly(List.of("-(1, 0)", "+(1, 2)"));
        assertFails(SqlState.OVER_LIMIT, "max_state", () -> table.retainMirror(10, NEVER));
    }

    @Test
    void indexesComeAndGoWithoutDisturbingEachOther() {
        assertFails(SqlState.DUPLICATE_KEY, "c1 = 0", () -> db.index(table, IndexDefinition.Kind.UNIQUE_INDEX, 1));
        IndexDefinition plain = db.index(table, IndexDefinition.Kind.INDEX, 1);
        db.commit(tx -> add(tx, table, 1, 1));
        IndexDefinition unique = db.index(table, IndexDefinition.Kind.UNIQUE_INDEX, 1);
        db.storage.dropIndex(table, plain, NEVER);
        assertFails(SqlState.DUPLICATE_KEY, unique.name(), () -> add(first, table, 2, 1));
        db.storage.dropIndex(table, unique, NEVER);
        db.commit(tx -> add(tx, table, 2, 1));
        assertThat(db.committed(table, equal(1, 1L))).hasSize(2);

        Batches open = TestDatabase.scan(first.snapshot(), table);
        db.storage.dropTable(table, NEVER);
        assertFails(SqlState.NOT_FOUND, "table t was dropped", open::next);
        assertFails(SqlState.NOT_FOUND, "table t was dropped", () -> insert(first, table, 5L, 5L));
    }

    @Test
    void aCommitDoesNotWaitForAnIdentityThatWaitsForAConnection() throws Exception {
        ColumnDefinition id = new ColumnDefinition(
                new Field("id", Type.BIGINT, false), null, null, new ColumnDefinition.Identity(false, 1, 1));
        db.storage.createTable(new TableDefinition(db.storage.newId(), "numbered", List.of(id), List.of()));
        Table numbered = db.storage.table("numbered");
        insert(first, numbered, 7L);
        List<Transaction> others = new ArrayList<>();
        for (int i = 1; i < Store.CONNECTIONS; i++) {
            others.add(db.storage.begin());
            insert(others.get(i - 1), db.createKeyed("t" + i), 1L, 1L);
        }
        // Each commit that waits for its place in the order holds one of the pool's connections.
        Semaphore prepared = new Semaphore(0);
        CommitOrder order = db;
        List<Future<?>> rest = new ArrayList<>();
        Future<?> commit = started(() -> first.commit(changes -> {
            synchronized (order) {
                others.forEach(other -> rest.add(started(() -> other.commit(own -> {
                    prepared.release();
                    db.publish(own);
                }))));
                prepared.acquireUninterruptibly(others.size());
                rest.add(waiting(numbered::nextIdentity));
                db.publish(changes);
            }
        }));
        commit.get();
        for (Future<?> each : rest) {
            each.get();
        }
        assertThat(numbered.nextIdentity()).isEqualTo(2);
    }
}
