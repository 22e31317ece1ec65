package io.felucca.acceptance.differential;

import io.felucca.acceptance.differential.Run.Result;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** What one seed gives: a script, and queries that run side by side on it. Each query is a case. */
final class Trial {
    static final int CASES = 10;

    /** A case that differs from the oracle. */
    record Failure(Trial trial, Comparison comparison, String message) {}

    private final int seed;
    private final Script script;
    private final List<Comparison> comparisons;

    Trial(int seed, boolean postgres) {
        Random random = random(seed);
        this.seed = seed;
        this.script = Script.random(random);
        this.comparisons = Stream.generate(() -> Comparison.random(random, postgres))
                .limit(CASES)
                .toList();
    }

    static Random random(int seed) {
        return new Random(seed * 0x9E3779B97F4A7C15L);
    }

    List<Failure> run(Run run, Oracle oracle) throws SQLException {
        return failures(script, comparisons, run, oracle);
    }

    private List<Failure> failures(Script input, List<Comparison> cases, Run run, Oracle oracle) throws SQLException {
        Random sizes = random(seed);
        List<Result> results =
                run.play(input, cases.stream().map(Comparison::sql).toList(), () -> 1 + sizes.nextInt(12));
        History history = new History(input);
        List<Failure> failures = new ArrayList<>();
        for (int i = 0; i < cases.size(); i++) {
            try {
                cases.get(i).check(results.get(i), history, oracle);
            } catch (AssertionError e) {
                failures.add(new Failure(this, cases.get(i), e.getMessage()));
            } catch (SQLException e) {
                failures.add(new Failure(this, cases.get(i), "the oracle fails: " + e.getMessage()));
            }
        }
        return failures;
    }

    /** A failure as a script, without the input that it does not need. */
    String shrink(Failure failure, Run run, Oracle oracle) throws SQLException {
        List<Comparison> alone = List.of(failure.comparison());
        if (failures(script, alone, run, oracle).isEmpty()) {
            return "seed " + seed + ", only beside its other queries: " + failure.message() + "\n"
                    + script.describe(failure.comparison().sql());
        }
        Script least = script;
        String message = failure.message();
        for (int action = least.actions().size() - 1; action >= 0; action--) {
            List<Failure> still = failures(least.without(action), alone, run, oracle);
            if (!still.isEmpty()) {
                least = least.without(action);
                message = still.get(0).message();
            }
        }
        return "seed " + seed + ": " + message + "\n"
                + least.describe(failure.comparison().sql());
    }
}
