package io.felucca.runtime.pattern;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.runtime.operator.Operator;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The search for the match that starts at one row. It follows all branches at once, in the order of preference. When one
 * is complete, those after it are dropped; so the match is certain just when no branch is left.
 *
 * <p>An attempt that finds itself with the very branches that a failed one had at the same row would fare as that one did,
 * and so jumps to where it stopped. That keeps {@code A B* C} linear when C never comes. The branches that it takes over
 * have the wrong paths, so if one of them does complete, the attempt starts again with no jumps.
 */
final class Attempt {
    private static final int MOST_BRANCHES = 100_000;
    private static final int BRANCH_BYTES = 112;
    private static final int PATH_BYTES = 24;

    /** How far a search has come. Attempts that jump share one. */
    private static final class Progress {
        Set<Branch> branches;
        long position;
        boolean matched;

        @Nullable
        Progress joined;

        Progress(Set<Branch> branches, long position) {
            this.branches = branches;
            this.position = position;
        }
    }

    /** The branches that an attempt had as it came to a row. */
    static final class Visit {
        private final Set<Branch> branches;
        private final Progress by;

        private Visit(Set<Branch> branches, Progress by) {
            this.branches = branches;
            this.by = by;
        }
    }

    private final Recognizer recognizer;
    private final Places places;
    final long start;
    private final long startTime;
    private Progress progress;
    private boolean mayJump;
    private boolean jumped;
    private boolean outOfTime;

    /** The length of the best match so far, or -1. */
    private int length;

    private Branch.@Nullable Path best;

    /** An attempt may jump only if all those before it are over. */
    Attempt(Recognizer recognizer, Places places, long start, boolean mayJump) {
        this.recognizer = recognizer;
        this.places = places;
        this.start = start;
        this.mayJump = mayJump;
        startTime = places.get(start).row.time;
        progress = new Progress(recognizer.first, start);
        length = recognizer.matchesEmpty ? 0 : -1;
    }

    /** The first time that is too late for a row of this match. */
    long deadline() {
        long within = recognizer.spec.within();
        return within == 0 || startTime > Operator.NEVER - within ? Operator.NEVER : startTime + within;
    }

    /** Whether no further row could change the outcome. */
    boolean isDecided() {
        return outOfTime || progress.branches.isEmpty();
    }

    /** The variables of the best match so far, or null if there is none. */
    int @Nullable [] match() {
        if (length < 0) {
            return null;
        }
        int[] variables = new int[length];
        int i = length;
        for (Branch.Path path = best; path != null; path = path.before) {
            variables[--i] = path.variable;
        }
        return variables;
    }

    long bytes() {
        return (long) BRANCH_BYTES * (progress.branches.size() + 1) + PATH_BYTES * (progress.position - start);
    }

    /** Takes the rows that it has not seen, until it is decided. */
    void advance(Recognizer.Output output) {
        while (!isDecided() && progress.position < places.end()) {
            output.progress();
            Place place = places.get(progress.position);
            outOfTime =
                    recognizer.spec.within() > 0 && (place.row.time == Batch.NO_TIME || place.row.time >= deadline());
            if (!outOfTime && !jumpFrom(place)) {
                take(place, output);
            }
        }
    }

    private boolean jumpFrom(Place place) {
        if (!mayJump || place.position == start) {
            return false;
        }
        Visit visit = place.visit;
        if (visit != null && visit.branches.equals(progress.branches)) {
            Progress earlier = visit.by;
            while (!earlier.matched && earlier.joined != null) {
                earlier = earlier.joined;
            }
            if (!earlier.matched && earlier != progress) {
                progress.joined = earlier;
                progress = earlier;
                jumped = true;
                return true;
            }
        }
        place.visit = new Visit(progress.branches, progress);
        return false;
    }

    private void take(Place place, Recognizer.Output output) {
        Set<Branch> following = Set.of();
        for (Branch branch : progress.branches) {
            int variable = recognizer.variables[branch.state];
            @Nullable Object[] memories = test(branch, place, variable, output);
            if (memories == null) {
                continue;
            }
            following = following.isEmpty() ? new LinkedHashSet<>(4) : following;
            Branch.Path path = jumped ? null : new Branch.Path(variable, branch.path);
            for (int state : recognizer.next[branch.state]) {
                if (state == Automaton.ACCEPT) {
                    complete(path, following);
                    return;
                }
                following.add(new Branch(state, memories, path));
            }
            requireFew(following);
        }
        moveOn(following);
    }

    private @Nullable Object @Nullable [] test(Branch branch, Place place, int variable, Recognizer.Output output) {
        try {
            return recognizer.conditions.take(branch.memories, place, variable, places);
        } catch (RuntimeException e) {
            output.failed(place.row, e);
            return null;
        }
    }

    private void complete(Branch.@Nullable Path path, Set<Branch> preferred) {
        progress.matched = true;
        if (jumped) {
            jumped = false;
            mayJump = false;
            progress = new Progress(recognizer.first, start);
        } else {
            moveOn(preferred);
            best = path;
            length = Math.toIntExact(progress.position - start);
        }
    }

    private void moveOn(Set<Branch> following) {
        progress.branches = following;
        progress.position++;
    }

    private static void requireFew(Set<Branch> branches) {
        if (branches.size() > MOST_BRANCHES) {
            throw new FeluccaException(
                    SqlState.OVER_LIMIT,
                    "the pattern can take these rows in more than " + MOST_BRANCHES + " ways that DEFINE tells apart."
                            + " Let fewer variables fit the same row, or bound the match with WITHIN.");
        }
    }
}
