package io.felucca.planner.rel;

import java.math.BigInteger;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** Which of a stream's rows a window holds. Durations are in milliseconds, and sizes are positive. */
public sealed interface WindowSpec {
    /** {@code [RANGE T]}. */
    record Range(long millis) implements WindowSpec {}

    /** {@code [NOW]}: a range of one millisecond, which makes a join to a table a lookup. */
    record Now() implements WindowSpec {}

    /** {@code [ROWS n]} and {@code WINDOW LENGTH(n)}. */
    record Rows(long count) implements WindowSpec {}

    /** {@code [ROWS UNBOUNDED]} and {@code [RANGE UNBOUNDED]}. A stream written with no window has no window node. */
    record Unbounded() implements WindowSpec {}

    /** {@code [RANGE r SLIDE s]}. */
    record Periodic(long range, long slide) implements WindowSpec {
        /** The longest time of which both the range and the slide are multiples. */
        public long pane() {
            return BigInteger.valueOf(range).gcd(BigInteger.valueOf(slide)).longValue();
        }
    }

    /** {@code WINDOW (predicate) KEY (keys)}, both over the window's input. There are no keys if KEY is left out. */
    record Predicate(RexNode predicate, List<Integer> keys) implements WindowSpec {}
}
