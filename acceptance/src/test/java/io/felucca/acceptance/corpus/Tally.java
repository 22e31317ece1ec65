package io.felucca.acceptance.corpus;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** How the queries of a sample turned out. */
final class Tally {
    /** Wrong answers with no known cause, internal errors, and answers that push-down changed. */
    final List<String> faults = new ArrayList<>();

    private final Map<String, List<String>> others = new TreeMap<>();
    private int asked;
    private int passed;

    void pass() {
        asked++;
        passed++;
    }

    void fault(String description) {
        asked++;
        faults.add(description);
    }

    void differs(String cause, String sql) {
        note("differs, since " + cause, sql);
    }

    void refused(SQLException error, String sql) {
        String message =
                error.getMessage().replaceAll("line \\d+, column \\d+: ", "").replaceAll("\\w*\\d\\w*", "_");
        note("refused with " + error.getSQLState() + ", " + message.substring(0, Math.min(60, message.length())), sql);
    }

    /** The query is not run, since a statement that made or changed its tables was refused. */
    void unprepared(String statement) {
        note("follows a statement that was refused", statement);
    }

    private void note(String outcome, String sql) {
        asked++;
        others.computeIfAbsent(outcome, unseen -> new ArrayList<>()).add(sql);
    }

    double passRate() {
        return (double) passed / asked;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(
                String.format(Locale.ROOT, "%,d of %,d queries pass (%.2f%%)%n", passed, asked, 100 * passRate()));
        others.forEach((outcome, queries) -> {
            String shortest =
                    queries.stream().min((a, b) -> a.length() - b.length()).orElseThrow();
            text.append(String.format(Locale.ROOT, "%7d %s: %.200s%n", queries.size(), outcome, shortest));
        });
        return text.toString();
    }
}
