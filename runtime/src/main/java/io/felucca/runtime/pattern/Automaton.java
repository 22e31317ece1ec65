package io.felucca.runtime.pattern;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A pattern as states, each of which takes one row as one variable. Every list of states is in the order of preference.
 *
 * <pre>
 * A B* C?     variables  A, B, C
 *             first      0
 *             next       0: 1, 2, ACCEPT     1: 1, 2, ACCEPT     2: ACCEPT
 * </pre>
 *
 * @param variables the variable of each state
 * @param first the states that may take a match's first row
 * @param next for each state, those that may take the row after its own
 */
public record Automaton(List<Integer> variables, List<Integer> first, List<List<Integer>> next)
        implements Serializable {
    /** Stands last in a list of states if the match may end there. */
    public static final int ACCEPT = -1;

    /** The fewest rows that a match has before one of some variables, or {@code Integer.MAX_VALUE} if it has none. */
    int leastDepth(Set<Integer> wanted) {
        Set<Integer> seen = new HashSet<>(List.of(ACCEPT));
        List<Integer> level = first;
        for (int depth = 0; !level.isEmpty(); depth++) {
            List<Integer> below = new ArrayList<>();
            for (int state : level) {
                if (seen.add(state)) {
                    if (wanted.contains(variables.get(state))) {
                        return depth;
                    }
                    below.addAll(next.get(state));
                }
            }
            level = below;
        }
        return Integer.MAX_VALUE;
    }
}
