package io.felucca.bench;

import java.util.Random;
import java.util.stream.IntStream;

/** The input, {@code trades(sym, price, qty, ts)}: one row a millisecond, the same for every side. */
final class Trades {
    static final long START = 1_700_000_000_000L;
    static final int ROWS_PER_SECOND = 1000;

    private static final int SECTORS = 11;

    final Variant variant;
    final int size;
    final int groups;
    final int[] sym;

    /** NaN stands for NULL. */
    final double[] price;

    final int[] qty;

    /** The text of each value of {@code sym}, if keys are text. */
    final String[] names;

    /** The rows in their order of arrival, if that is not their order in time. */
    final int[] arrivals;

    private final String[] sectors =
            IntStream.range(0, SECTORS).mapToObj(i -> "sector " + i).toArray(String[]::new);

    Trades(int size, Variant variant) {
        this.variant = variant;
        this.size = size;
        this.groups = variant == Variant.GROUPS ? 1_000_000 : 1000;
        this.sym = new int[size];
        this.price = new double[size];
        this.qty = new int[size];
        Random random = new Random(1);
        long s = 42;
        for (int i = 0; i < size; i++) {
            s = s * 6364136223846793005L + 1442695040888963407L;
            sym[i] = (int) ((s >>> 33) % groups);
            price[i] = variant == Variant.NULLS && random.nextInt(10) == 0 ? Double.NaN : ((s >>> 13) % 100000) / 100.0;
            qty[i] = 1 + (int) ((s >>> 53) % 100);
        }
        this.names = IntStream.range(0, hasTextKeys() ? groups : 0)
                .mapToObj(i -> "SYM" + i)
                .toArray(String[]::new);
        this.arrivals = new int[variant == Variant.DISORDER ? size : 0];
        for (int i = 0; i < arrivals.length; i++) {
            int other = i - random.nextInt(1 + i % ROWS_PER_SECOND);
            arrivals[i] = arrivals[other];
            arrivals[other] = i;
        }
    }

    boolean hasTextKeys() {
        return variant == Variant.VARCHAR;
    }

    /** A value of {@code sym} as the engines hold it. */
    Object key(int group) {
        if (!hasTextKeys()) {
            return group;
        }
        return group < names.length ? names[group] : "SYM" + group;
    }

    /** The hash code of that value, which is how a {@link Tally} takes it. */
    int keyHash(int group) {
        return hasTextKeys() ? names[group].hashCode() : group;
    }

    String sector(int group) {
        return sectors[group % SECTORS];
    }
}
