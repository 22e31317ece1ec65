package io.felucca.bench;

/**
 * What one side's trial of one workload measured.
 *
 * @param cost the median run's wall-clock nanoseconds for each input row; for {@link Workload#MEMORY}, the bytes held
 * @param cpu the mean nanoseconds for each input row on all threads, the collector's included
 * @param spread the gap between the first and third quartiles of the runs, as a share of their median
 * @param results the rows that one run gave
 * @param startMillis the median run's time to open each of its queries
 * @param firstStartMillis the same for the first run, in a JVM that has planned nothing yet
 */
record Figures(double cost, double cpu, double spread, long results, double startMillis, double firstStartMillis) {
    static final String PREFIX = "figures ";

    /** The line that carries them from a trial's JVM. */
    String line() {
        return PREFIX + cost + " " + cpu + " " + spread + " " + results + " " + startMillis + " " + firstStartMillis;
    }

    static Figures parse(String line) {
        String[] words = line.split(" ", -1);
        return new Figures(
                Double.parseDouble(words[1]),
                Double.parseDouble(words[2]),
                Double.parseDouble(words[3]),
                Long.parseLong(words[4]),
                Double.parseDouble(words[5]),
                Double.parseDouble(words[6]));
    }

    double millionRowsPerSecond() {
        return 1000 / cost;
    }
}
