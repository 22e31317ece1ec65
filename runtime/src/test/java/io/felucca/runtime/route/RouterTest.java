package io.felucca.runtime.route;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.flow.Event;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.schedule.Inbox;
import io.felucca.runtime.schedule.Recipient;
import io.felucca.runtime.schedule.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A router that works only when it is asked to settle, over a stream of one column. The time of each row is its number. */
class RouterTest {
    private static final List<Type> TYPES = List.of(Type.BIGINT);

    private Router router = new Router(TYPES, new Scheduler(0), cause -> {});
    private long time;

    private final class Query implements Recipient {
        final Inbox inbox = new Inbox();
        final Router.Member member;
        int events;
        Error failure;

        Query(ValueSet values) {
            this(values, time - 1);
        }

        Query(ValueSet values, long watermark) {
            member = router.join(this, Map.of(0, values), watermark);
            member.rest(Operator.NEVER);
        }

        @Override
        public void deliver(Event event, long bytes) {
            if (failure != null) {
                throw failure;
            }
            events++;
            inbox.add(event, bytes);
        }

        @Override
        public Inbox inbox() {
            return inbox;
        }

        /** The values that it was handed. */
        List<Long> take() {
            List<Long> values = new ArrayList<>();
            for (Event event = inbox.take(); event != null; event = inbox.take()) {
                Batch rows = ((Event.Released) event).rows();
                for (int row = 0; row < rows.size(); row++) {
                    values.add(rows.column(0).getLong(row));
                }
            }
            return values;
        }
    }

    @Test
    void aQueryWithNoMatchHearsNothing() {
        List<Query> queries = LongStream.range(0, 10_000)
                .mapToObj(key -> new Query(between(key, key)))
                .toList();
        queries.get(0).member.rest(Operator.NEVER);
        release(1000, row -> 5 + row % 10);

        assertThat(router.settle()).isEqualTo(queries.subList(5, 15));
        assertThat(queries.stream().filter(query -> query.events > 0)).hasSize(10);
        assertThat(queries.get(7).take()).hasSize(100).containsOnly(7L);
        assertThat(queries.get(7).member.skippedRows()).isEqualTo(900);
        assertThat(queries.get(20).member.skippedRows()).isEqualTo(1000);
    }

    @Test
    void aQueryAtRestIsWokenOnlyWhenSomethingIsDue() {
        new Query(between(1, 1));
        Query timed = new Query(between(2, 2));
        timed.member.rest(100);
        release(100, row -> 0);
        router.settle();
        assertThat(timed.events).isZero();

        release(1, row -> 0);
        assertThat(router.settle()).contains(timed);
        assertThat(timed.inbox.take())
                .isInstanceOfSatisfying(
                        Event.Released.class,
                        released -> assertThat(released.watermark()).isEqualTo(100));
    }

    @Test
    void writersWaitForAMemberThatIsBehindButTheOthersDoNot() {
        Query slow = new Query(between(0, 0));
        Query quick = new Query(between(1, 1));
        release(400_000, row -> row == 399_999 ? 1 : 0);
        router.settle();
        assertThat(quick.take()).containsExactly(1L);
        assertThat(router.isFull()).isTrue();

        slow.take();
        assertThat(router.isFull()).isFalse();
    }

    @Test
    void afterAFailureNobodyIsToldThatTheStreamEndedWell() throws Exception {
        CompletableFuture<Throwable> reported = new CompletableFuture<>();
        router = new Router(TYPES, new Scheduler(1), reported::complete);
        Query first = new Query(between(0, 0));
        Query second = new Query(between(1, 1));
        first.failure = new OutOfMemoryError();
        release(2, row -> row);
        router.deliver(new Event.Ended(0), 0);
        assertThat(reported.get()).isSameAs(first.failure);
        assertThat(second.events).isZero();
    }

    @Test
    void theRowThatStartsTheClockGoesToEveryMember() {
        Query early = new Query(between(7, 7), Batch.NO_TIME);
        Query other = new Query(between(8, 8), Batch.NO_TIME);
        release(100, row -> row);
        router.settle();
        assertThat(early.take()).containsExactly(0L, 7L);
        assertThat(other.member.skippedRows()).isEqualTo(98);
    }

    /** The overlap is so great that the router has to cut its chunks smaller. */
    @Test
    void overlappingRangesAndPointsEachGetJustTheirRows() {
        record Wanted(Query query, LongPredicate test) {}
        Random random = new Random(7);
        List<Wanted> all = new ArrayList<>();
        for (int i = 0; i < 3000; i++) {
            long low = random.nextInt(10_000);
            long high = low + random.nextInt(3) * random.nextLong(100);
            long point = random.nextInt(10_000);
            Query query = new Query(ValueSet.union(List.of(between(low, high), between(point, point))));
            all.add(new Wanted(query, value -> (value >= low && value <= high) || value == point));
            if (random.nextInt(4) == 0) {
                all.remove(random.nextInt(all.size())).query().member.leave();
            }
        }
        long[] values = random.longs(120_000, 0, 10_000).toArray();
        release(values.length, row -> values[(int) row]);
        router.settle();
        for (int i = 0; i < all.size(); i += 7) {
            Wanted wanted = all.get(i);
            assertThat(wanted.query().take())
                    .isEqualTo(
                            LongStream.of(values).filter(wanted.test()).boxed().toList());
        }
    }

    private static ValueSet between(long low, long high) {
        return ValueSet.above(low, true).intersection(ValueSet.below(high, true));
    }

    private void release(int count, LongUnaryOperator value) {
        Batch rows = new Batch(TYPES, count);
        for (int row = 0; row < count; row++) {
            rows.column(0).setLong(rows.addRow(), value.applyAsLong(row));
            rows.times()[row] = time++;
        }
        router.deliver(new Event.Released(0, rows, time - 1), 16L * count);
    }
}
