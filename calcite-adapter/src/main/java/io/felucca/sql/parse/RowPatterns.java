package io.felucca.sql.parse;

import io.felucca.api.SqlState;
import io.felucca.planner.rel.RowPattern;
import java.util.ArrayList;
import java.util.List;

/** Reads what stands in {@code PATTERN (...)}, and numbers its variables as they first appear. */
final class RowPatterns {
    private static final int LARGEST = 1000;
    private static final int MOST_PERMUTED = 5;

    private final Tokens tokens;
    private final List<String> names = new ArrayList<>();

    RowPatterns(Tokens tokens) {
        this.tokens = tokens;
    }

    List<String> names() {
        return List.copyOf(names);
    }

    RowPattern read() {
        Position position = tokens.position();
        tokens.expect("(");
        RowPattern pattern = choice();
        tokens.expect(")");
        if (pattern.size() > LARGEST) {
            throw position.error(
                    SqlState.OVER_LIMIT,
                    "with its quantifiers written out, this pattern has more than " + LARGEST
                            + " variables. Use + or *, and limit the rows with COUNT in DEFINE.");
        }
        return pattern;
    }

    private RowPattern choice() {
        List<RowPattern> choices = new ArrayList<>();
        do {
            choices.add(sequence());
        } while (tokens.accept("|"));
        return choices.size() == 1 ? choices.get(0) : new RowPattern.Choice(List.copyOf(choices));
    }

    private RowPattern sequence() {
        List<RowPattern> parts = new ArrayList<>();
        while (!tokens.sees(")") && !tokens.sees("|") && !tokens.sees(",")) {
            parts.add(quantified(primary()));
        }
        return parts.size() == 1 ? parts.get(0) : new RowPattern.Sequence(List.copyOf(parts));
    }

    private RowPattern primary() {
        tokens.refuse("the anchor ^", "^");
        tokens.refuse("the anchor $", "$");
        tokens.refuse("an exclusion, for which there is a WHERE on CLASSIFIER(),", "{", "-");
        if (tokens.accept("(")) {
            RowPattern group = choice();
            tokens.expect(")");
            return group;
        } else if (tokens.sees("PERMUTE", "(")) {
            Position position = tokens.next().position();
            List<RowPattern> parts = tokens.list(this::choice);
            if (parts.size() > MOST_PERMUTED) {
                throw position.error(SqlState.OVER_LIMIT, "PERMUTE takes at most " + MOST_PERMUTED + " patterns");
            }
            return permutations(parts);
        }
        String name = tokens.simpleName("a pattern variable").name();
        if (names.stream().noneMatch(name::equalsIgnoreCase)) {
            names.add(name);
        }
        return new RowPattern.Variable(names.stream()
                .takeWhile(known -> !known.equalsIgnoreCase(name))
                .toList()
                .size());
    }

    /** The standard prefers them in the order of a dictionary. */
    private static RowPattern permutations(List<RowPattern> parts) {
        List<RowPattern> whole = new ArrayList<>();
        permute(new ArrayList<>(), parts, whole);
        return new RowPattern.Choice(List.copyOf(whole));
    }

    private static void permute(List<RowPattern> start, List<RowPattern> rest, List<RowPattern> whole) {
        if (rest.isEmpty()) {
            whole.add(new RowPattern.Sequence(List.copyOf(start)));
        }
        for (int i = 0; i < rest.size(); i++) {
            List<RowPattern> others = new ArrayList<>(rest);
            start.add(others.remove(i));
            permute(start, others, whole);
            start.remove(start.size() - 1);
        }
    }

    private RowPattern quantified(RowPattern body) {
        Position position = tokens.position();
        int least = 0;
        int most = RowPattern.Repeat.UNBOUNDED;
        if (tokens.accept("+")) {
            least = 1;
        } else if (tokens.acceptQuestionMark()) {
            most = 1;
        } else if (tokens.sees("{") && !tokens.sees("{", "-")) {
            tokens.next();
            least = tokens.sees(",") ? 0 : count();
            most = !tokens.accept(",") ? least : tokens.sees("}") ? most : count();
            tokens.expect("}");
        } else if (!tokens.accept("*")) {
            return body;
        }
        if (most != RowPattern.Repeat.UNBOUNDED && (most < least || most == 0)) {
            throw position.error(
                    SqlState.BAD_SQL, "a quantifier's upper bound must be 1 or more, and not below its lower bound");
        }
        return new RowPattern.Repeat(body, least, most, tokens.acceptQuestionMark());
    }

    private int count() {
        if (tokens.sees("-")) {
            throw tokens.expected("a number of times");
        }
        return (int) Math.min(Integer.MAX_VALUE, tokens.integer("a number of times"));
    }
}
