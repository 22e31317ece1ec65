package io.felucca.bench;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Measures one side on one workload in this JVM, and fails if any run's results differ from the hand loop's.
 *
 * @param runs the fewest measured runs
 * @param seconds the least time to spend warming up, and then measuring
 */
record Trial(Workload workload, Variant variant, Side side, int rows, int runs, double seconds) {
    /** As many as the window of {@link Workload#MEMORY} holds. */
    private static final int HELD_ROWS = 1_000_000;

    private static final long NAP_MILLIS = 50;

    private record Run(long wallNanos, long cpuNanos, double startMillis) {}

    Figures measure() throws Exception {
        Trades trades = new Trades(workload == Workload.MEMORY ? Math.min(rows, HELD_ROWS) : rows, variant);
        Tally expected = new HandLoop(workload, trades, side == Side.ESPER).feed();
        try (Contestant contestant = switch (side) {
            case FELUCCA -> new FeluccaRun(workload, trades);
            case ESPER -> new EsperRun(workload, trades);
            case HAND -> new HandLoop(workload, trades, false);
        }) {
            return workload == Workload.MEMORY ? weigh(contestant, expected, trades.size) : time(contestant, expected);
        }
    }

    private Figures time(Contestant contestant, Tally expected) throws Exception {
        // Moves the input to the old generation, so that no run pays for that.
        ManagementFactory.getMemoryMXBean().gc();
        Run first = repeat(contestant, expected, Math.min(2, runs)).get(0);
        List<Run> measured = repeat(contestant, expected, runs);
        List<Long> walls = new ArrayList<>(measured.stream().map(Run::wallNanos).toList());
        Collections.sort(walls);
        int last = walls.size() - 1;
        double median = (walls.get(last / 2) + walls.get((last + 1) / 2)) / 2.0;
        // The CPU clock ticks too coarsely for one short run, so its figure is a mean.
        double cpu = measured.stream().mapToLong(Run::cpuNanos).average().orElseThrow();
        double spread = (walls.get(last - last / 4) - walls.get(last / 4)) / median;
        double start = measured.stream().mapToDouble(Run::startMillis).sorted().toArray()[last / 2];
        return new Figures(median / rows, cpu / rows, spread, expected.rows(), start, first.startMillis());
    }

    private List<Run> repeat(Contestant contestant, Tally expected, int fewest) throws Exception {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        List<Run> done = new ArrayList<>();
        for (long began = System.nanoTime(); done.size() < fewest || System.nanoTime() - began < seconds * 1e9; ) {
            long opening = System.nanoTime();
            contestant.start();
            double startMillis = (System.nanoTime() - opening) / 1e6 / workload.queries();
            if (workload.queries() > 1) {
                settle(system);
            }
            long cpu = system.getProcessCpuTime();
            long wall = System.nanoTime();
            Tally tally = contestant.feed();
            done.add(new Run(System.nanoTime() - wall, system.getProcessCpuTime() - cpu, startMillis));
            contestant.stop();
            tally.check(expected);
        }
        return done;
    }

    /** Opening many queries leaves work for the collector and the JIT, which is not to be counted as the rows'. */
    private void settle(OperatingSystemMXBean system) throws InterruptedException {
        ManagementFactory.getMemoryMXBean().gc();
        long used = Long.MAX_VALUE;
        for (int naps = 0; naps < seconds * 10 && used > TimeUnit.MILLISECONDS.toNanos(NAP_MILLIS) / 4; naps++) {
            long before = system.getProcessCpuTime();
            Thread.sleep(NAP_MILLIS);
            used = system.getProcessCpuTime() - before;
        }
    }

    /** An empty query is opened and closed first, so that the planner's classes and caches are not counted as rows. */
    private static Figures weigh(Contestant contestant, Tally expected, int rows) throws Exception {
        contestant.start();
        contestant.stop();
        long before = bytesInUse();
        contestant.start();
        Tally tally = contestant.feed();
        long held = bytesInUse() - before;
        contestant.stop();
        tally.check(expected);
        return new Figures((double) held / rows, 0, 0, expected.rows(), 0, 0);
    }

    /** The live heap, and direct and mapped buffers, which are the only native memory that either engine can hold. */
    private static long bytesInUse() {
        ManagementFactory.getMemoryMXBean().gc();
        ManagementFactory.getMemoryMXBean().gc();
        long heap = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
        return heap
                + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .mapToLong(BufferPoolMXBean::getMemoryUsed)
                        .sum();
    }
}
