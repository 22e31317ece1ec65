package io.felucca.runtime.pattern;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.runtime.operator.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the matches in one partition as its rows come, and gives each as soon as it is certain.
 *
 * <pre>
 * A B+, B AS x > PREV(x):   in   1  2  3  2         4  end
 *                           out           (1, 2, 3)    (2, 4)
 * </pre>
 *
 * <p>Where the next attempt starts usually depends on the outcome of this one, so there is one at a time, and the rows
 * since its start are kept for those after it. If every row starts one whatever happens, they can run side by side.
 */
final class Matcher {
    private final Recognizer recognizer;
    private final Recognition spec;
    private final boolean sideBySide;
    private final Places places = new Places();

    /** Those that are not decided, by their starts. */
    private final List<Attempt> attempts = new ArrayList<>(1);

    private long nextStart;
    private long matches;

    Matcher(Recognizer recognizer, boolean sideBySide) {
        this.recognizer = recognizer;
        this.spec = recognizer.spec;
        this.sideBySide = sideBySide;
    }

    void add(InputRow row, Recognizer.Output output) {
        places.add(row, spec.names().size());
        run(Long.MIN_VALUE, output);
    }

    /** Says that no more rows will come before a time. */
    void expire(long now, Recognizer.Output output) {
        run(now, output);
    }

    private void run(long now, Recognizer.Output output) {
        if (sideBySide) {
            while (nextStart < places.end()) {
                attempts.add(new Attempt(recognizer, places, nextStart++, false));
            }
            List<Attempt> all = List.copyOf(attempts);
            attempts.clear();
            for (Attempt attempt : all) {
                if (isOver(attempt, now, output)) {
                    conclude(attempt, output);
                } else {
                    attempts.add(attempt);
                }
            }
        } else {
            while (nextStart < places.end()) {
                Attempt attempt =
                        attempts.isEmpty() ? new Attempt(recognizer, places, nextStart, true) : attempts.remove(0);
                if (!isOver(attempt, now, output)) {
                    attempts.add(attempt);
                    break;
                }
                nextStart = conclude(attempt, output);
            }
        }
        places.dropBefore(firstOpen() - recognizer.lookBack);
    }

    private static boolean isOver(Attempt attempt, long now, Recognizer.Output output) {
        attempt.advance(output);
        return attempt.isDecided() || attempt.deadline() <= now;
    }

    /** Gives an attempt's match, if it has one, and returns where the next attempt starts. */
    private long conclude(Attempt attempt, Recognizer.Output output) {
        int[] match = attempt.match();
        if (match == null) {
            return attempt.start + 1;
        }
        matches++;
        int skipped = 1;
        List<@Nullable Object[]> rows = List.of();
        try {
            skipped = skipped(match);
            rows = recognizer.rowsOf(attempt.start, match, matches, places);
        } catch (RuntimeException e) {
            output.failed(places.get(attempt.start + Math.max(0, match.length - 1)).row, e);
        }
        rows.forEach(output::row);
        return attempt.start + skipped;
    }

    private int skipped(int[] match) {
        if (match.length == 0 || spec.skip() == Recognition.Skip.TO_NEXT_ROW) {
            return 1;
        } else if (spec.skip() == Recognition.Skip.PAST_LAST_ROW) {
            return match.length;
        }
        int found = -1;
        for (int i = 0; i < match.length && (found < 0 || spec.skip() == Recognition.Skip.TO_LAST); i++) {
            found = spec.skipTo().contains(match[i]) ? i : found;
        }
        if (found <= 0) {
            throw new FeluccaException(
                    SqlState.BAD_DATA,
                    found < 0
                            ? "AFTER MATCH SKIP TO names a variable that has no row in this match"
                            : "AFTER MATCH SKIP TO names the first row of this match, which would be found again forever");
        }
        return found;
    }

    private long firstOpen() {
        return attempts.isEmpty() ? places.end() : attempts.get(0).start;
    }

    /** The first row of the oldest attempt that is not decided, or null if all are. */
    @Nullable
    InputRow firstOpenRow() {
        return attempts.isEmpty() ? null : places.get(firstOpen()).row;
    }

    /** When WITHIN ends the oldest attempt. */
    long deadline() {
        return attempts.isEmpty() ? Operator.NEVER : attempts.get(0).deadline();
    }

    long matches() {
        return matches;
    }

    /** The rows that are kept only for PREV. */
    List<InputRow> pastRows() {
        return rows(places.start(), firstOpen());
    }

    /** The rows from the start of the oldest attempt on. Adding them again gives the same attempts. */
    List<InputRow> openRows() {
        return rows(firstOpen(), places.end());
    }

    private List<InputRow> rows(long from, long to) {
        return LongStream.range(from, to)
                .mapToObj(position -> places.get(position).row)
                .toList();
    }

    boolean holdsRows() {
        return places.start() < places.end();
    }

    /** Gives a new matcher one of the {@link #pastRows} of another. */
    void restorePast(InputRow row) {
        places.add(row, spec.names().size());
        nextStart = places.end();
    }

    void restoreMatches(long count) {
        matches = count;
    }

    long bytes() {
        long bytes = places.bytes();
        for (Attempt attempt : attempts) {
            bytes += attempt.bytes();
        }
        return bytes;
    }
}
