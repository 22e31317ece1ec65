package io.felucca.runtime.pattern;

import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tests rows against DEFINE. A partial match keeps one memory for each term that looks at its earlier rows, and a
 * condition with no such term is evaluated once for each row.
 */
final class Conditions {
    private static final int OF_CURRENT_ROW = -1;

    /** One variable's condition. Each of its terms has a slot among the memories, or is {@link #OF_CURRENT_ROW}. */
    private record Test(OneRow code, List<TermReader> terms, List<Integer> slots, boolean remembers) {}

    private final @Nullable Test[] tests;
    private final List<TermReader> remembered = new ArrayList<>();

    Conditions(Recognition spec, Bindings bindings) {
        tests = new Test[spec.names().size()];
        spec.conditions().forEach((variable, condition) -> {
            List<TermReader> terms = new ArrayList<>();
            List<Integer> slots = new ArrayList<>();
            for (Term term : condition.terms()) {
                TermReader reader = new TermReader(term, spec, bindings);
                terms.add(reader);
                slots.add(term.isOfCurrentRow(variable) ? OF_CURRENT_ROW : slotOf(reader));
            }
            List<Type> types = condition.terms().stream().map(Term::type).toList();
            OneRow code = new OneRow(condition.code(), types, List.of(), bindings);
            tests[variable] = new Test(code, terms, slots, slots.stream().anyMatch(slot -> slot != OF_CURRENT_ROW));
        });
    }

    private int slotOf(TermReader reader) {
        int slot = remembered.stream().map(known -> known.term).toList().indexOf(reader.term);
        if (slot < 0) {
            remembered.add(reader);
        }
        return slot < 0 ? remembered.size() - 1 : slot;
    }

    /** The memories of a match with no rows. */
    @Nullable
    Object[] noRows() {
        return new Object[remembered.size()];
    }

    /** The memories once a row has been taken as a variable, or null if its condition is not TRUE. */
    @Nullable
    Object @Nullable [] take(@Nullable Object[] before, Place place, int variable, Places places) {
        Test test = tests[variable];
        if (test != null && !test.remembers()) {
            if (place.outcomes[variable] == null) {
                place.outcomes[variable] = passes(test, before, place, variable, places);
            }
            if (Boolean.FALSE.equals(place.outcomes[variable])) {
                return null;
            }
        }
        @Nullable Object[] after = before.length == 0 ? before : new Object[before.length];
        for (int i = 0; i < after.length; i++) {
            after[i] = remembered.get(i).after(before[i], place, variable);
        }
        return test == null || !test.remembers() || passes(test, after, place, variable, places) ? after : null;
    }

    private static boolean passes(Test test, @Nullable Object[] memories, Place place, int variable, Places places) {
        for (int i = 0; i < test.terms().size(); i++) {
            TermReader term = test.terms().get(i);
            int slot = test.slots().get(i);
            test.code()
                    .set(
                            i,
                            slot == OF_CURRENT_ROW
                                    ? term.valueAt(place, variable, places)
                                    : term.value(memories[slot], places));
        }
        return test.code().passes();
    }
}
