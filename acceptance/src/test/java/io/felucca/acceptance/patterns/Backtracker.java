package io.felucca.acceptance.patterns;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The standard's definition of matching, as a plain recursive search that remembers nothing. */
final class Backtracker {
    /** The clock of rows that no others will follow. */
    static final long ENDED = Long.MAX_VALUE;

    private static final int MOST_STEPS = 2_000_000;

    /** The search would take too long, as it can for nested quantifiers. */
    static final class TooSlow extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final Clause clause;
    private final long clock;
    private int steps;

    /** Whether the search has asked for a row that is yet to come, before it found what it found. */
    private boolean waits;

    /** Whether AFTER MATCH SKIP had nowhere to go from some match, which was then left out. */
    boolean failed;

    Backtracker(Clause clause, long clock) {
        this.clause = clause;
        this.clock = clock;
    }

    /** The rows of the matches that no later row could change. */
    List<String> certainRows(List<Match.Row> rows) {
        List<String> result = new ArrayList<>();
        rows.stream()
                .collect(Collectors.groupingBy(row -> clause.partitioned() ? row.k() : 0))
                .values()
                .forEach(partition -> addRows(partition, result));
        return result;
    }

    private void addRows(List<Match.Row> partition, List<String> result) {
        boolean independent = clause.skip().equals("TO NEXT ROW") && !clause.numbered();
        int number = 0;
        int start = 0;
        while (start < partition.size()) {
            waits = false;
            Match match = match(clause.shape(), new Match(partition, start, ""), whole -> whole);
            int next = start + 1;
            if (waits && !independent) {
                return;
            } else if (!waits && match != null) {
                number++;
                next = resumption(match);
                failed |= next <= start;
                result.addAll(next <= start ? List.of() : clause.rows(match, number));
            }
            start = Math.max(next, start + 1);
        }
    }

    private int resumption(Match match) {
        if (match.labels().isEmpty() || clause.skip().equals("TO NEXT ROW")) {
            return match.start() + 1;
        } else if (clause.skip().equals("PAST LAST ROW")) {
            return match.end();
        }
        List<Integer> places = match.places(clause.skipTo());
        return places.isEmpty() ? -1 : places.get(clause.skip().startsWith("TO FIRST") ? 0 : places.size() - 1);
    }

    /** The preferred way to go on through a shape and then through the rest, or null. */
    private Match match(Shape shape, Match sofar, UnaryOperator<Match> rest) {
        if (++steps > MOST_STEPS) {
            throw new TooSlow();
        } else if (shape instanceof Shape.Variable variable) {
            Match longer = take(sofar, variable.name());
            return longer == null ? null : rest.apply(longer);
        } else if (shape instanceof Shape.Then then) {
            return match(then.first(), sofar, middle -> match(then.second(), middle, rest));
        } else if (shape instanceof Shape.Or or) {
            return either(() -> match(or.first(), sofar, rest), () -> match(or.second(), sofar, rest));
        }
        return repeat((Shape.Repeat) shape, 0, sofar, rest);
    }

    private Match repeat(Shape.Repeat repeat, int done, Match sofar, UnaryOperator<Match> rest) {
        Supplier<Match> stop = () -> done < repeat.least() ? null : rest.apply(sofar);
        Supplier<Match> again = () -> done == repeat.most()
                ? null
                : match(
                        repeat.body(),
                        sofar,
                        after -> after.end() == sofar.end() && done + 1 >= repeat.least()
                                ? rest.apply(after)
                                : repeat(repeat, done + 1, after, rest));
        return repeat.reluctant() ? either(stop, again) : either(again, stop);
    }

    private static Match either(Supplier<Match> preferred, Supplier<Match> other) {
        Match match = preferred.get();
        return match != null ? match : other.get();
    }

    private Match take(Match sofar, char variable) {
        List<Match.Row> rows = sofar.partition();
        long deadline = clause.within() == 0 ? ENDED : rows.get(sofar.start()).ts() + clause.within();
        if (sofar.end() == rows.size()) {
            waits |= clock < deadline;
            return null;
        }
        Match longer = sofar.with(variable);
        Clause.Condition condition = clause.conditions().get(variable);
        return rows.get(sofar.end()).ts() < deadline
                        && (condition == null || condition.test().test(longer))
                ? longer
                : null;
    }
}
