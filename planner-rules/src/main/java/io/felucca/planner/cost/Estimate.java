package io.felucca.planner.cost;

/**
 * What a node is expected to do once its windows are full.
 *
 * @param rate how many rows enter its answer in a second
 * @param rows how many rows its answer has, which is infinite if none ever leaves
 * @param state how many rows the node itself must keep
 */
public record Estimate(double rate, double rows, double state) {
    /** The same answer, from a node that keeps this many rows. */
    Estimate keeping(double kept) {
        return new Estimate(rate, rows, kept);
    }

    Estimate filtered(double selectivity) {
        return new Estimate(rate * selectivity, rows * selectivity, 0);
    }
}
