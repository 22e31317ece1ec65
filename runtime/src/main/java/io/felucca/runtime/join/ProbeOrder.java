package io.felucca.runtime.join;

import io.felucca.runtime.state.RowBag;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;

/**
 * The order in which the changes of one input of a {@link MultiJoin} probe the others: next, of those that can be
 * reached by a key, the one that has lately given the fewest matches.
 *
 * <p>For a sample of the changes it counts the matches in every input that could be probed, not only in the one that
 * is. So it sees at once when another order has become better. It goes by counts, and never by time.
 */
final class ProbeOrder {
    private static final int SURVEY_ONE_IN = 8;
    private static final int SURVEYS_PER_REVIEW = 16;

    /** The weight of the latest survey in an average. */
    private static final double LATEST = 0.125;

    /** Another order must promise to cost less than this share of the present one. */
    private static final double MARGIN = 0.85;

    private final JoinGraph graph;
    private final int driver;
    private final boolean[][] linked;
    private final boolean adapts;
    private final SplittableRandom sample = new SplittableRandom(0);

    /** By input, the average matches for one probe. */
    private final double[] matches;

    private Probe[] probes = {};

    /** By depth, the probes of the inputs that come within reach there. */
    private Probe[][] choices = {};

    private long surveys;
    private long reorders;

    ProbeOrder(JoinGraph graph, int driver, List<Integer> firstOrder, boolean adapts) {
        int inputs = graph.inputs().length;
        this.graph = graph;
        this.driver = driver;
        linked = new boolean[inputs][inputs];
        for (int pair = 0; pair < inputs * inputs; pair++) {
            linked[pair / inputs][pair % inputs] = graph.areLinked(pair / inputs, pair % inputs);
        }
        matches = new double[inputs];
        Arrays.fill(matches, 1);
        follow(greedy(firstOrder::indexOf));
        this.adapts = adapts && Arrays.stream(choices).anyMatch(reached -> reached.length > 1);
    }

    Probe[] probes() {
        return probes;
    }

    long reorders() {
        return reorders;
    }

    /** Perhaps learns from the change whose row is in {@code slots}, and returns how many keys that looked up. */
    int survey(int[] slots) {
        if (!adapts || sample.nextInt(SURVEY_ONE_IN) != 0) {
            return 0;
        }
        int lookups = 0;
        for (int depth = 0; depth < probes.length; depth++) {
            for (Probe choice : choices[depth]) {
                matches[choice.target()] += LATEST * (choice.countMatches(slots) - matches[choice.target()]);
                lookups++;
            }
            int slot = probes[depth].first(slots);
            if (slot == RowBag.NONE) {
                break;
            }
            slots[probes[depth].target()] = slot;
        }
        if (++surveys % SURVEYS_PER_REVIEW == 0) {
            review();
        }
        return lookups;
    }

    private void review() {
        List<Integer> best = greedy(input -> matches[input]);
        if (cost(best) < MARGIN * cost(Arrays.stream(probes).map(Probe::target).toList())) {
            follow(best);
            reorders++;
        }
    }

    /** The keys looked up and the rows visited, for one change. */
    private double cost(List<Integer> order) {
        double combinations = 1;
        double cost = 0;
        for (int input : order) {
            cost += combinations * (1 + matches[input]);
            combinations *= matches[input];
        }
        return cost;
    }

    /** The other inputs, each the one of least rank among those that the ones before it reach. */
    private List<Integer> greedy(IntToDoubleFunction rank) {
        List<Integer> known = new ArrayList<>(List.of(driver));
        while (known.size() < matches.length) {
            int best = -1;
            for (int input = 0; input < matches.length; input++) {
                if (reaches(known, input) && (best < 0 || rank.applyAsDouble(input) < rank.applyAsDouble(best))) {
                    best = input;
                }
            }
            known.add(best);
        }
        return known.subList(1, known.size());
    }

    private boolean reaches(List<Integer> known, int input) {
        return !known.contains(input) && known.stream().anyMatch(other -> linked[other][input]);
    }

    private void follow(List<Integer> order) {
        probes = new Probe[order.size()];
        choices = new Probe[order.size()][];
        List<Integer> known = new ArrayList<>(List.of(driver));
        List<Integer> unreached = new ArrayList<>(order);
        for (int depth = 0; depth < probes.length; depth++) {
            List<Integer> reached =
                    unreached.stream().filter(input -> reaches(known, input)).toList();
            unreached.removeAll(reached);
            choices[depth] =
                    reached.stream().map(input -> graph.probe(known, input)).toArray(Probe[]::new);
            probes[depth] = graph.probe(known, order.get(depth));
            known.add(order.get(depth));
        }
    }
}
