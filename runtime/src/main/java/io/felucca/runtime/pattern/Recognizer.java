package io.felucca.runtime.pattern;

import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.state.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A {@link Recognition} with its code made ready. The partitions of one run share it, on one thread. */
final class Recognizer {
    /** Where matches go. */
    interface Output {
        void row(@Nullable Object[] values);

        /** An expression failed. A condition then counts as false, and a match whose measure failed is left out. */
        void failed(InputRow row, RuntimeException cause);

        /** Called as work goes on, so that it can be stopped. */
        default void progress() {}
    }

    final Recognition spec;
    final Conditions conditions;
    final int lookBack;
    final int[] variables;
    final int[][] next;

    /** The branches of an attempt that has taken no row. */
    final Set<Branch> first = new LinkedHashSet<>();

    final boolean matchesEmpty;
    private final List<TermReader> measures;

    Recognizer(Recognition spec, Bindings bindings) {
        this.spec = spec;
        conditions = new Conditions(spec, bindings);
        lookBack = spec.lookBack();
        variables = Ints.toArray(spec.automaton().variables());
        next = spec.automaton().next().stream().map(Ints::toArray).toArray(int[][]::new);
        spec.automaton().first().stream()
                .filter(state -> state != Automaton.ACCEPT)
                .forEach(state -> first.add(new Branch(state, conditions.noRows(), null)));
        matchesEmpty = spec.automaton().first().contains(Automaton.ACCEPT);
        measures = spec.measures().stream()
                .map(term -> new TermReader(term, spec, bindings))
                .toList();
    }

    /** Finds the matches of a whole partition, whose rows are in order. */
    void matchAll(Collection<InputRow> rows, Output output) {
        Matcher matcher = new Matcher(this, false);
        rows.forEach(row -> matcher.add(row, output));
        matcher.expire(Operator.NEVER, output);
    }

    /** The rows that a match gives, which starts at a position and has these variables. */
    List<@Nullable Object[]> rowsOf(long start, int[] match, long number, Places places) {
        @Nullable Object[] whole = new Object[measures.size()];
        for (int i = 0; i < match.length; i++) {
            remember(whole, places.get(start + i), match[i]);
        }
        List<@Nullable Object[]> rows = new ArrayList<>();
        if (spec.rows() == Recognition.Rows.ONE || (match.length == 0 && spec.rows() == Recognition.Rows.ALL)) {
            rows.add(row(places.get(start), whole, whole, number, places));
            return rows;
        }
        @Nullable Object[] running = new Object[measures.size()];
        for (int i = 0; i < match.length; i++) {
            remember(running, places.get(start + i), match[i]);
            rows.add(row(places.get(start + i), running, whole, number, places));
        }
        return rows;
    }

    private void remember(@Nullable Object[] memories, Place place, int variable) {
        for (int i = 0; i < memories.length; i++) {
            memories[i] = measures.get(i).after(memories[i], place, variable);
        }
    }

    private @Nullable Object[] row(
            Place place, @Nullable Object[] running, @Nullable Object[] whole, long number, Places places) {
        @Nullable Object[] values = Arrays.copyOf(place.row.values, spec.shown() + measures.size());
        for (int i = 0; i < measures.size(); i++) {
            TermReader measure = measures.get(i);
            values[spec.shown() + i] = measure.term.function() == Term.Function.MATCH_NUMBER
                    ? (Object) number
                    : measure.value(measure.term.running() ? running[i] : whole[i], places);
        }
        return values;
    }
}
