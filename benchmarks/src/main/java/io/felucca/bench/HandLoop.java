package io.felucca.bench;

import static io.felucca.bench.Trades.ROWS_PER_SECOND;
import static io.felucca.bench.Trades.START;

import java.util.Arrays;

/**
 * Each workload as one loop over primitive arrays: the practical limit, and the results that the others must match. Row
 * {@code i} has the time {@code START + i}, so a window of time is also a window of rows.
 */
final class HandLoop implements Contestant {
    private final Workload workload;
    private final Trades trades;
    private final int[] sym;
    private final double[] price;
    private final int[] qty;
    private final boolean asEsper;
    private Tally tally = new Tally();

    /**
     * Readies a loop.
     *
     * @param asEsper whether to report as Esper does: with no {@code _op}, {@code _time} or first row, with a group that
     *     was touched but not changed, and with a group that has emptied as zeros
     */
    HandLoop(Workload workload, Trades trades, boolean asEsper) {
        this.workload = workload;
        this.trades = trades;
        this.sym = trades.sym;
        this.price = trades.price;
        this.qty = trades.qty;
        this.asEsper = asEsper;
    }

    @Override
    public void start() {
        tally = new Tally();
    }

    @Override
    public Tally feed() {
        switch (workload) {
            case W1 -> filter();
            case W2 -> sliding(10 * ROWS_PER_SECOND);
            case W3 -> extremes(10_000);
            case W4 -> tumbling();
            case W5 -> join();
            case W6 -> lookup();
            case W7, W7X10 -> manyFilters(workload.queries());
            case W8 -> predicateWindow();
            case MEMORY -> sliding(1000 * ROWS_PER_SECOND);
        }
        return tally;
    }

    private void report(int group, long whole, double real, char op, int step) {
        tally.add(trades.keyHash(group), whole, real);
        if (!asEsper) {
            tally.mark(op, START + step);
        }
    }

    /** Reports a group that a step has touched, given its row count and values before and after. */
    private void change(
            int group, int step, int wasRows, long wasWhole, double wasReal, int rows, long whole, double real) {
        if (asEsper) {
            report(group, rows == 0 ? 0 : whole, rows == 0 ? 0 : real, '+', step);
        } else if (rows == 0) {
            report(group, wasWhole, wasReal, '-', step);
        } else if (wasRows == 0 || whole != wasWhole || real != wasReal) {
            report(group, whole, real, wasRows == 0 ? '+' : 'u', step);
        }
    }

    private static double orZero(double value) {
        return Double.isNaN(value) ? 0 : value;
    }

    private void filter() {
        for (int i = 0; i < sym.length; i++) {
            if (price[i] > 900) {
                report(sym[i], 0, price[i], '+', i);
            }
        }
    }

    private void manyFilters(int queries) {
        for (int i = 0; i < sym.length; i++) {
            if (sym[i] < queries && price[i] > 500) {
                report(sym[i], sym[i], price[i], '+', i);
            }
        }
    }

    private void sliding(int range) {
        Sums sums = new Sums();
        for (int i = 0; i < sym.length; i++) {
            int old = i - range;
            boolean sameGroup = old >= 0 && sym[old] == sym[i];
            if (old >= 0 && !sameGroup) {
                sums.step(sym[old], i, old, -1);
            }
            sums.step(sym[i], i, sameGroup ? old : -1, i);
        }
    }

    /** Prices are summed in cents, so that an unchanged average is seen to be unchanged. */
    private final class Sums {
        private final int[] rows = new int[trades.groups];
        private final int[] prices = new int[trades.groups];
        private final long[] quantity = new long[trades.groups];
        private final long[] cents = new long[trades.groups];
        private final double[] average = new double[trades.groups];

        void step(int group, int step, int leaving, int entering) {
            int wasRows = rows[group];
            long wasWhole = Tally.fold(wasRows, quantity[group]);
            double wasAverage = average[group];
            if (leaving >= 0) {
                add(group, leaving, -1);
            }
            if (entering >= 0) {
                add(group, entering, 1);
            }
            average[group] = prices[group] == 0 ? 0 : cents[group] / (100.0 * prices[group]);
            long whole = Tally.fold(rows[group], quantity[group]);
            change(group, step, wasRows, wasWhole, wasAverage, rows[group], whole, average[group]);
        }

        private void add(int group, int row, int sign) {
            rows[group] += sign;
            quantity[group] += (long) sign * qty[row];
            if (!Double.isNaN(price[row])) {
                prices[group] += sign;
                cents[group] += sign * (long) (price[row] * 100 + 0.5);
            }
        }
    }

    private void extremes(int length) {
        Extremes extremes = new Extremes(length);
        for (int i = 0; i < sym.length; i++) {
            int old = i - length;
            boolean sameGroup = old >= 0 && sym[old] == sym[i];
            if (old >= 0 && !sameGroup) {
                extremes.step(sym[old], i, old, -1);
            }
            extremes.step(sym[i], i, sameGroup ? old : -1, i);
        }
    }

    /** Each group's rows are chained from the newest back, and are searched again only when an extreme leaves. */
    private final class Extremes {
        private final int[] rows = new int[trades.groups];
        private final int[] newest = new int[trades.groups];
        private final double[] min = new double[trades.groups];
        private final double[] max = new double[trades.groups];
        private final int[] previous;
        private final int mask;

        Extremes(int length) {
            previous = new int[2 * Integer.highestOneBit(length)];
            mask = previous.length - 1;
            Arrays.fill(min, Double.POSITIVE_INFINITY);
            Arrays.fill(max, Double.NEGATIVE_INFINITY);
        }

        void step(int group, int step, int leaving, int entering) {
            int wasRows = rows[group];
            double wasMin = min[group];
            double wasMax = max[group];
            if (leaving >= 0) {
                rows[group]--;
                if (price[leaving] == wasMin || price[leaving] == wasMax) {
                    search(group);
                }
            }
            if (entering >= 0) {
                rows[group]++;
                previous[entering & mask] = newest[group];
                newest[group] = entering;
                consider(group, price[entering]);
            }
            if (asEsper || wasRows == 0 || rows[group] == 0 || min[group] != wasMin || max[group] != wasMax) {
                boolean left = rows[group] == 0 && !asEsper;
                double real = left ? both(wasMin, wasMax) : both(min[group], max[group]);
                report(group, 0, real, left ? '-' : wasRows == 0 ? '+' : 'u', step);
            }
        }

        private static double both(double least, double greatest) {
            return least > greatest ? 0 : Tally.fold(least, greatest);
        }

        private void search(int group) {
            min[group] = Double.POSITIVE_INFINITY;
            max[group] = Double.NEGATIVE_INFINITY;
            for (int left = rows[group], row = newest[group]; left > 0; left--, row = previous[row & mask]) {
                consider(group, price[row]);
            }
        }

        private void consider(int group, double value) {
            min[group] = value < min[group] ? value : min[group];
            max[group] = value > max[group] ? value : max[group];
        }
    }

    private void tumbling() {
        int[] rows = new int[trades.groups];
        long[] quantity = new long[trades.groups];
        int[] seen = new int[ROWS_PER_SECOND + 1];
        for (int start = 0; start < sym.length; start += ROWS_PER_SECOND) {
            int groups = 0;
            for (int i = start; i < Math.min(sym.length, start + ROWS_PER_SECOND); i++) {
                seen[groups] = sym[i];
                groups += rows[sym[i]]++ == 0 ? 1 : 0;
                quantity[sym[i]] += qty[i];
            }
            for (int i = 0; i < groups; i++) {
                int group = seen[i];
                report(group, Tally.fold(rows[group], quantity[group]), 0, '+', start + ROWS_PER_SECOND);
                rows[group] = 0;
                quantity[group] = 0;
            }
        }
    }

    /** Even rows are of one stream and odd rows of the other. Those of a stream and group are chained. */
    private void join() {
        int[] newest = new int[2 * trades.groups];
        int[] previous = new int[2 * Integer.highestOneBit(ROWS_PER_SECOND)];
        int mask = previous.length - 1;
        Arrays.fill(newest, Integer.MIN_VALUE);
        for (int i = 0; i < sym.length; i++) {
            int own = 2 * sym[i] + (i & 1);
            for (int other = newest[own ^ 1]; other > i - ROWS_PER_SECOND; other = previous[other & mask]) {
                boolean inA = (i & 1) == 0;
                report(sym[i], 0, Tally.fold(orZero(price[inA ? i : other]), orZero(price[inA ? other : i])), '+', i);
            }
            previous[i & mask] = newest[own];
            newest[own] = i;
        }
    }

    private void lookup() {
        String[] sectors = new String[trades.groups];
        Arrays.setAll(sectors, trades::sector);
        for (int i = 0; i < sym.length; i++) {
            report(sym[i], sectors[sym[i]].hashCode(), orZero(price[i]), '+', i);
        }
    }

    private void predicateWindow() {
        long[] held = new long[trades.groups];
        long rows = 0;
        long cents = 0;
        if (!asEsper) {
            tally.add(0, 0, 0);
            tally.mark('+', 0);
        }
        for (int i = 0; i < sym.length; i++) {
            long before = held[sym[i]];
            long after = price[i] > 500 ? (long) (price[i] * 100 + 0.5) : 0;
            held[sym[i]] = after;
            rows += Long.signum(after) - Long.signum(before);
            cents += after - before;
            if (asEsper ? before + after > 0 : before != after) {
                tally.add(0, rows, rows == 0 ? 0 : cents / (100.0 * rows));
                if (!asEsper) {
                    tally.mark('u', START + i);
                }
            }
        }
    }
}
