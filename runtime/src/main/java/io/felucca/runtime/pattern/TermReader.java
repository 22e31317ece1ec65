package io.felucca.runtime.pattern;

import io.felucca.api.Type;
import io.felucca.runtime.accumulator.Accumulator;
import io.felucca.runtime.aggregate.Tally;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.state.Removal;
import io.felucca.spi.Environment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a {@link Term}. What it needs of the rows so far is its <em>memory</em>: a value that never changes, and is
 * null for no rows. Two partial matches with equal memories give equal values whatever rows follow.
 */
final class TermReader {
    /** A row, and its variable if the term can tell. */
    private record Pick(Place place, int variable) {}

    /** The memory of an aggregate. Its state passes on to the link that follows, so a run of rows is added up once. */
    private static final class Link {
        final @Nullable Link before;
        final Pick pick;

        @Nullable
        Link after;

        @Nullable
        Accumulator state;

        boolean known;

        @Nullable
        Object value;

        Link(@Nullable Link before, Pick pick) {
            this.before = before;
            this.pick = pick;
        }
    }

    private static final int ANY_VARIABLE = -1;

    final Term term;
    private final Environment environment;
    private final boolean[] sees;
    private final List<String> names;
    private final int width;
    private final @Nullable OneRow code;
    private final boolean readsVariable;

    TermReader(Term term, Recognition spec, Bindings bindings) {
        environment = bindings.environment();
        this.term = term;
        names = spec.names();
        width = spec.input().size();
        sees = new boolean[names.size()];
        term.variables().forEach(variable -> sees[variable] = true);
        List<Type> columns =
                Stream.concat(spec.input().stream(), Stream.of(Type.VARCHAR)).toList();
        code = term.code() == null ? null : new OneRow(term.code(), columns, term.argumentTypes(), bindings);
        readsVariable = term.columns().contains(width);
    }

    /** The memory once a row has been taken as a variable. */
    @Nullable
    Object after(@Nullable Object memory, Place place, int variable) {
        if (!sees[variable]) {
            return memory;
        }
        Pick pick = new Pick(place, readsVariable ? variable : ANY_VARIABLE);
        return switch (term.function()) {
            case FIRST ->
                memory instanceof Pick ? memory : count(memory) == term.offset() ? pick : (Object) (count(memory) + 1);
            case LAST -> term.offset() == 0 ? pick : latest(memory == null ? List.of() : (List<?>) memory, pick);
            case COUNT -> count(memory) + 1;
            case AGGREGATE -> link((Link) memory, pick);
            case MATCH_NUMBER -> null;
        };
    }

    private static long count(@Nullable Object memory) {
        return memory == null ? 0 : (Long) memory;
    }

    private List<Object> latest(List<?> earlier, Pick pick) {
        List<Object> picks = new ArrayList<>(earlier.subList(earlier.size() > term.offset() ? 1 : 0, earlier.size()));
        picks.add(pick);
        return picks;
    }

    private static Link link(@Nullable Link before, Pick pick) {
        if (before == null) {
            return new Link(null, pick);
        } else if (before.after == null || !before.after.pick.equals(pick)) {
            before.after = new Link(before, pick);
        }
        return before.after;
    }

    /** The value of any term but MATCH_NUMBER. */
    @Nullable
    Object value(@Nullable Object memory, Places places) {
        if (term.function() == Term.Function.COUNT) {
            return count(memory);
        } else if (term.function() == Term.Function.AGGREGATE) {
            return memory == null ? start().result() : aggregate((Link) memory);
        }
        Object found = memory instanceof List<?> picks && picks.size() > term.offset() ? picks.get(0) : memory;
        return found instanceof Pick pick ? valueAt(pick.place(), pick.variable(), places) : null;
    }

    /** The value of a FIRST or LAST that has come to this row. */
    @Nullable
    Object valueAt(Place place, int variable, Places places) {
        if (place.position < term.back()) {
            return null;
        }
        InputRow row = term.back() == 0 ? place.row : places.get(place.position - term.back()).row;
        return code == null ? column(term.columns().get(0), row, variable) : arguments(row, variable)[0];
    }

    private @Nullable Object aggregate(Link last) {
        if (last.known) {
            return last.value;
        }
        Deque<Pick> missing = new ArrayDeque<>();
        Link from = last;
        for (; from != null && from.state == null; from = from.before) {
            missing.push(from.pick);
        }
        Accumulator state = from == null ? start() : Objects.requireNonNull(from.state);
        if (from != null) {
            from.state = null;
            from.known = false;
            from.value = null;
        }
        for (Pick pick : missing) {
            state.add(arguments(pick.place().row, pick.variable()));
        }
        last.state = state;
        last.value = state.result();
        last.known = true;
        return last.value;
    }

    private Accumulator start() {
        return Objects.requireNonNull(term.aggregation()).under(environment).start(Removal.NEVER, new Tally.Meter());
    }

    private @Nullable Object[] arguments(InputRow row, int variable) {
        if (code == null) {
            return term.columns().stream()
                    .map(column -> column(column, row, variable))
                    .toArray();
        }
        term.columns().forEach(column -> code.set(column, column(column, row, variable)));
        return code.results();
    }

    private @Nullable Object column(int column, InputRow row, int variable) {
        return column == width ? names.get(variable) : row.values[column];
    }
}
