package io.felucca.bench;

import java.io.PrintWriter;
import java.util.Locale;

/** Prints the figures, each line as soon as it is known. */
final class Report {
    private final PrintWriter out;
    private boolean headed;

    Report(PrintWriter out) {
        this.out = new PrintWriter(out, true);
    }

    void conditions(int rows, int runs) {
        out.printf(
                Locale.ROOT,
                "%,d rows; the median of at least %d runs; Java %s on %d cores; each side in its own JVM with %s.%n",
                rows,
                runs,
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                String.join(" ", Fork.flags(rows)));
        out.printf(
                Locale.ROOT,
                "Every run's results are checked against the hand loop's. Esper's have no _op or _time to check, and%n"
                        + "include unchanged groups. Spread is the wider of the engines' interquartile ranges.%n");
    }

    void variant(Variant variant) {
        out.printf(Locale.ROOT, "%nInput: %s%n", variant.name().toLowerCase(Locale.ROOT));
        headed = false;
    }

    void speed(Workload workload, Figures felucca, Figures esper, Figures hand) {
        if (!headed) {
            out.printf(
                    Locale.ROOT, "%-22s%25s  %25s  %16s%n", "", "million rows a second", "CPU ns a row", "times Esper");
            out.printf(
                    Locale.ROOT,
                    "%-22s%9s%8s%8s  %9s%8s%8s  %8s%8s%9s%n",
                    "",
                    "Felucca",
                    "Esper",
                    "Hand",
                    "Felucca",
                    "Esper",
                    "Hand",
                    "wall",
                    "CPU",
                    "spread");
            headed = true;
        }
        out.printf(
                Locale.ROOT,
                "%-22s%9.1f%8.2f%8.1f  %9.1f%8.1f%8.1f  %7.2fx%7.2fx%8.0f%%%n",
                workload + " " + workload.title(),
                felucca.millionRowsPerSecond(),
                esper.millionRowsPerSecond(),
                hand.millionRowsPerSecond(),
                felucca.cpu(),
                esper.cpu(),
                hand.cpu(),
                esper.cost() / felucca.cost(),
                esper.cpu() / felucca.cpu(),
                100 * Math.max(felucca.spread(), esper.spread()));
    }

    /** The figures of each workload of many queries. */
    void manyQueries(Workload workload, Figures felucca, Figures esper) {
        out.printf(
                Locale.ROOT,
                "%s: a row takes Felucca %.1f ns and Esper %.1f. One more query takes Felucca %.3f ms from SQL text%n"
                        + "  (%.3f in a new JVM), and Esper %.3f ms from a compiled module.%n",
                workload.title(),
                felucca.cost(),
                esper.cost(),
                felucca.startMillis(),
                felucca.firstStartMillis(),
                esper.startMillis());
    }

    void memory(Figures felucca, Figures esper) {
        out.printf(
                Locale.ROOT,
                "memory: W2 with [RANGE 1000 SECONDS] holding %,d rows, heap and native: Felucca %.1f bytes a row,"
                        + " Esper %.1f%n",
                felucca.results(),
                felucca.cost(),
                esper.cost());
    }

    void alone(Trial trial, Figures figures) {
        String name = (trial.workload() + " " + trial.variant() + " " + trial.side()).toLowerCase(Locale.ROOT);
        if (trial.workload() == Workload.MEMORY) {
            out.printf(Locale.ROOT, "%s: %.1f bytes a row%n", name, figures.cost());
        } else {
            out.printf(
                    Locale.ROOT,
                    "%s: %.2f million rows a second, %.1f CPU ns a row, spread %.0f%%, %,d results, %.3f ms to open a query%n",
                    name,
                    figures.millionRowsPerSecond(),
                    figures.cpu(),
                    100 * figures.spread(),
                    figures.results(),
                    figures.startMillis());
        }
    }

    void failed(Workload workload) {
        out.printf(Locale.ROOT, "%-22s FAILED: see the error above%n", workload + " " + workload.title());
    }
}
