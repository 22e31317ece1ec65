package io.felucca.bench;

import org.jspecify.annotations.Nullable;

/** Takes Esper's result rows. It is public because Esper calls it by reflection. */
public final class EsperSubscriber {
    private final Workload workload;
    private final int query;
    private final Tally tally;

    EsperSubscriber(Workload workload, int query, Tally tally) {
        this.query = query;
        this.workload = workload;
        this.tally = tally;
    }

    public void update(Object[] row) {
        switch (workload) {
            case W1, W7, W7X10 -> tally.add(row[0].hashCode(), query, real(row[1]));
            case W2, MEMORY -> tally.add(row[0].hashCode(), Tally.fold((Long) row[1], whole(row[2])), real(row[3]));
            case W3, W5 -> tally.add(row[0].hashCode(), 0, Tally.fold(real(row[1]), real(row[2])));
            case W4 -> tally.add(row[0].hashCode(), Tally.fold((Long) row[1], whole(row[2])), 0);
            case W6 -> tally.add(row[0].hashCode(), row[2].hashCode(), real(row[1]));
            case W8 -> tally.add(0, (Long) row[0], real(row[1]));
        }
    }

    private static long whole(@Nullable Object value) {
        return value == null ? 0 : (Integer) value;
    }

    private static double real(@Nullable Object value) {
        return value == null ? 0 : (Double) value;
    }
}
