package io.felucca.planner.rel;

import java.math.BigInteger;
import java.time.ZoneId;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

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

    /** {@code [SINCE from]} and {@code [BETWEEN from AND to]}, in epoch milliseconds. Both bounds are included. */
    record Landmark(long from, long to) implements WindowSpec {}

    /** A window that treats each value of some columns apart. With no columns, there is one partition. */
    sealed interface Partitioned extends WindowSpec {
        List<Integer> keys();

        Partitioned withKeys(List<Integer> keys);
    }

    /** A periodic window: one that changes, and reports, only at its boundaries. */
    sealed interface Reporting extends WindowSpec {
        /** Whether a report's rows all come before its boundary, rather than up to it. */
        boolean excludesBoundary();
    }

    /** {@code [PARTITION BY keys ROWS n]}. */
    record PartitionedRows(List<Integer> keys, long count) implements Partitioned {
        @Override
        public Partitioned withKeys(List<Integer> columns) {
            return new PartitionedRows(columns, count);
        }
    }

    /**
     * {@code [RANGE r SLIDE s ZONE z]}.
     *
     * @param offset how long after each multiple of the slide a window ends; 0 if there is a zone
     */
    record Periodic(
            long range, long slide, long offset, @Nullable ZoneId zone) implements Reporting {
        private static final long HOUR = 3_600_000;

        public Periodic(long range, long slide) {
            this(range, slide, 0, null);
        }

        /** The longest time of which both the range and the slide are multiples. */
        public long pane() {
            return BigInteger.valueOf(range).gcd(BigInteger.valueOf(slide)).longValue();
        }

        /** Whether every window is a whole number of panes, even when a zone's clocks change. */
        public boolean hasPanes() {
            return zone == null || (HOUR % slide == 0 ? range % (24 * HOUR) != 0 : range % slide == 0);
        }

        @Override
        public boolean excludesBoundary() {
            return true;
        }

        @Override
        public String toString() {
            return "Periodic[range=" + range + ", slide=" + slide + (offset == 0 ? "" : ", offset=" + offset)
                    + (zone == null ? "" : ", zone=" + zone) + "]";
        }
    }

    /** {@code [PARTITION BY keys ROWS n SLIDE m]}. */
    record Jumping(List<Integer> keys, long count, long slide) implements Partitioned, Reporting {
        @Override
        public Partitioned withKeys(List<Integer> columns) {
            return new Jumping(columns, count, slide);
        }

        @Override
        public boolean excludesBoundary() {
            return false;
        }
    }

    /** {@code [PARTITION BY keys SESSION gap]}. */
    record Session(List<Integer> keys, long gap) implements Partitioned, Reporting {
        @Override
        public Partitioned withKeys(List<Integer> columns) {
            return new Session(columns, gap);
        }

        @Override
        public boolean excludesBoundary() {
            return true;
        }
    }

    /** {@code [PARTITION BY keys UNTIL predicate]}, where the input's column {@code marker} has the predicate's value. */
    record Until(List<Integer> keys, int marker) implements Partitioned, Reporting {
        @Override
        public Partitioned withKeys(List<Integer> columns) {
            return new Until(columns, marker);
        }

        @Override
        public boolean excludesBoundary() {
            return false;
        }
    }

    /** {@code TRIGGER WINDOW BY other PARTITION BY keys TIMEOUT t}. The timeout is 0 if there is none. */
    record Triggered(List<Integer> keys, long timeout) implements Partitioned, Reporting {
        @Override
        public Partitioned withKeys(List<Integer> columns) {
            return new Triggered(columns, timeout);
        }

        @Override
        public boolean excludesBoundary() {
            return true;
        }
    }

    /** {@code WINDOW (predicate) KEY (keys)}, both over the window's input. There are no keys if KEY is left out. */
    record Predicate(RexNode predicate, List<Integer> keys) implements WindowSpec {}
}
