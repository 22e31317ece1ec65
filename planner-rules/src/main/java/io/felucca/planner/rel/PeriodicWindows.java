package io.felucca.planner.rel;

import java.util.List;
import org.apache.calcite.rel.RelNode;

/** The periodic windows that make a tree report. */
public final class PeriodicWindows {
    private PeriodicWindows() {}

    /** The outermost periodic windows, from left to right. */
    public static List<StreamWindow> in(RelNode tree) {
        RelNode rel = tree.stripped();
        if (rel instanceof StreamWindow window) {
            return window.spec() instanceof WindowSpec.Reporting ? List.of(window) : List.of();
        }
        return rel.getInputs().stream().flatMap(input -> in(input).stream()).toList();
    }

    /** Whether every stream that a tree reads is read through a periodic window. */
    static boolean cover(RelNode tree) {
        RelNode rel = tree.stripped();
        if (rel instanceof StreamWindow window) {
            return window.spec() instanceof WindowSpec.Reporting;
        }
        return !(rel instanceof StreamScan) && rel.getInputs().stream().allMatch(PeriodicWindows::cover);
    }

    /**
     * Whether a tree has only periodic windows, and they all have the same boundaries and bounds. Ask before rules
     * have narrowed them, each to its own columns.
     */
    public static boolean agree(RelNode tree) {
        List<StreamWindow> windows = in(tree);
        return cover(tree) && !windows.isEmpty() && windows.stream().allMatch(window -> agree(window, windows.get(0)));
    }

    private static boolean agree(StreamWindow a, StreamWindow b) {
        if (!a.spec().equals(b.spec())) {
            return false;
        } else if (a.spec() instanceof WindowSpec.Triggered spec && spec.keys().isEmpty() && spec.timeout() == 0) {
            return a.getInput(1).deepEquals(b.getInput(1));
        }
        return a.spec() instanceof WindowSpec.Periodic || a.deepEquals(b);
    }
}
