package io.felucca.runtime.costly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.runtime.code.CostlyCalls;
import io.felucca.session.Cancellation;
import io.felucca.spi.Environment;
import io.felucca.spi.ScalarFunction;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CallCacheTest {
    private static final long CAPACITY = 1 << 20;
    private static final Function DETECT = new Function("DETECT", 1e8);

    private final CallCache cache = new CallCache(CAPACITY);
    private final Cancellation cancellation = new Cancellation(0);
    private final CostlyCalls calls = cache.callsOf("settings", cancellation::check);
    private final AtomicInteger made = new AtomicInteger();

    private record Function(String name, double cost) implements ScalarFunction {
        @Override
        public List<Type> parameters() {
            return List.of();
        }

        @Override
        public Type result() {
            return Type.VARCHAR;
        }

        @Override
        public Object call(Object[] arguments, Environment environment) {
            throw new UnsupportedOperationException();
        }
    }

    @BeforeEach
    void retain() {
        calls.retain();
    }

    private void call(Function function, Object argument, int resultLength) {
        calls.value(function, new Object[] {argument}, () -> {
            made.incrementAndGet();
            return "x".repeat(resultLength);
        });
    }

    private static Encoded picture(int content) {
        return new Encoded(Bytes.wrap(new byte[] {(byte) content}));
    }

    @Test
    void aDetectorKnowsAPictureByItsContentAndAQuickerFunctionByItsHandle() {
        Stream.of(1, 1, 2).forEach(content -> call(DETECT, List.of(picture(content)), 1));
        assertThat(made).hasValue(2);

        Encoded same = picture(1);
        Stream.of(same, same, picture(1)).forEach(picture -> call(new Function("CROP", 1e5), picture, 1));
        assertThat(made).hasValue(4);
    }

    @Test
    void largeResultsStayWithinTheirBudgetAndDoNotPushOutSmallOnes() {
        call(DETECT, -1, 1);
        for (int i = 0; i < 100; i++) {
            call(DETECT, i, 100_000);
            assertThat(cache.bytes()).isLessThanOrEqualTo(CAPACITY);
        }
        call(DETECT, -1, 1);
        call(DETECT, 99, 100_000);
        assertThat(made).hasValue(101);
        call(DETECT, 0, 100_000);
        assertThat(made).hasValue(102);

        calls.release();
        assertThat(cache.bytes()).isZero();
    }

    @Test
    void rowsWithoutEndAreReadAsTheyCome() {
        Stream<Object[]> rows = calls.rows(DETECT, new Object[0], () -> Stream.generate(() -> new Object[] {1L}));
        assertThat(rows.limit(100_000).count()).isEqualTo(100_000);
        assertThat(cache.bytes()).isLessThan(1000);
    }

    @Test
    void onlyAFailureThatIsTheDatasIsKept() {
        for (SqlState state : List.of(SqlState.RESOURCES, SqlState.BAD_DATA, SqlState.BAD_DATA)) {
            assertThatThrownBy(() -> calls.value(DETECT, new Object[0], () -> {
                        made.incrementAndGet();
                        throw new FeluccaException(state, state.name());
                    }))
                    .hasMessage(state.name());
        }
        assertThat(made).hasValue(2);
    }

    @Test
    void cancellingStopsASpreadButNotOneThatOtherQueriesShare() {
        CostlyCalls.Task task = (lane, row) -> {
            cancellation.cancel();
            made.incrementAndGet();
        };
        assertThatThrownBy(() -> calls.spread(10_000, task)).hasMessageContaining("cancelled");
        assertThat(made.getAndSet(0)).isBetween(1, calls.lanes());

        calls.forSharing().spread(10_000, task);
        assertThat(made).hasValue(10_000);
    }
}
