package io.felucca.bench.media;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;

/**
 * What a run took, in seconds, and what it counted.
 *
 * @param cpu of all the process's threads
 */
record Timing(double wall, double cpu, long count) {
    static Timing of(Callable<Long> run) throws Exception {
        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long cpu = system.getProcessCpuTime();
        long start = System.nanoTime();
        long count = run.call();
        return new Timing((System.nanoTime() - start) / 1e9, (system.getProcessCpuTime() - cpu) / 1e9, count);
    }

    static Timing median(List<Timing> runs) {
        return new Timing(
                median(runs, Timing::wall),
                median(runs, Timing::cpu),
                runs.get(0).count());
    }

    private static double median(List<Timing> runs, ToDoubleFunction<Timing> figure) {
        return runs.stream().mapToDouble(figure).sorted().toArray()[runs.size() / 2];
    }
}
