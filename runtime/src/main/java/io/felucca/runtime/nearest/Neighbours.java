package io.felucca.runtime.nearest;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;

/** The best few of the rows that are offered, and all that tie with the last of those. */
public final class Neighbours {
    /** A row, with the merit of its comparison. */
    public record Neighbour(int slot, double merit) {}

    private final long wanted;

    /** The best merits, as many as are wanted, the worst first. */
    private final PriorityQueue<Double> best = new PriorityQueue<>();

    private final List<Neighbour> offered = new ArrayList<>();

    public Neighbours(long wanted) {
        this.wanted = wanted;
    }

    /** The merit that a further row needs. */
    public double needed() {
        return isFull() ? best.element() : Double.NEGATIVE_INFINITY;
    }

    private boolean isFull() {
        return best.size() >= wanted;
    }

    /** Takes a row if it is good enough. */
    public void offer(Neighbour row) {
        if (row.merit() >= needed()) {
            offered.add(row);
            best.add(row.merit());
            if (best.size() > wanted) {
                best.remove();
            }
        }
    }

    /** The rows, in the order that they were offered. */
    public List<Neighbour> rows() {
        double needed = needed();
        return offered.stream().filter(row -> row.merit() >= needed).toList();
    }
}
