package io.felucca.planner.rel;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What {@code PATTERN (...)} says. */
public sealed interface RowPattern {
    /** The pattern as SQL, with these names for the variables. */
    String text(List<String> names);

    /** How many variables and groups it has once each quantifier is written out, or at least a million. */
    long size();

    /** One row, taken as the variable with this number. */
    record Variable(int number) implements RowPattern {
        @Override
        public String text(List<String> names) {
            return names.get(number);
        }

        @Override
        public long size() {
            return 1;
        }
    }

    /** Each part after the other. With no parts it takes no row. */
    record Sequence(List<RowPattern> parts) implements RowPattern {
        @Override
        public String text(List<String> names) {
            return parts.stream().map(part -> part.text(names)).collect(Collectors.joining(" ", "(", ")"));
        }

        @Override
        public long size() {
            return Math.max(1, parts.stream().mapToLong(RowPattern::size).sum());
        }
    }

    /** One of the choices, of which the earlier are preferred. */
    record Choice(List<RowPattern> choices) implements RowPattern {
        @Override
        public String text(List<String> names) {
            return choices.stream().map(choice -> choice.text(names)).collect(Collectors.joining(" | ", "(", ")"));
        }

        @Override
        public long size() {
            return choices.stream().mapToLong(RowPattern::size).sum();
        }
    }

    /** A pattern from {@code least} to {@code most} times: as many as can be, or if it is reluctant as few. */
    record Repeat(RowPattern body, int least, int most, boolean reluctant) implements RowPattern {
        public static final int UNBOUNDED = -1;

        @Override
        public String text(List<String> names) {
            String bounds = "{" + least + "," + (most == UNBOUNDED ? "" : Integer.toString(most)) + "}";
            String sign = Map.of("{0,}", "*", "{1,}", "+", "{0,1}", "?").getOrDefault(bounds, bounds);
            return (body instanceof Repeat ? "(" + body.text(names) + ")" : body.text(names))
                    + sign
                    + (reluctant ? "?" : "");
        }

        @Override
        public long size() {
            return Math.min(1_000_000, body.size() * Math.max(1, Math.max(least, most)));
        }
    }
}
