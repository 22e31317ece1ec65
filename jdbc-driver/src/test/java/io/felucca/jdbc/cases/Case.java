package io.felucca.jdbc.cases;

import java.util.ArrayList;
import java.util.List;

/** One case of a {@code .cases} script. The format is described beside the scripts. */
record Case(String title, int line, List<Step> steps) {
    enum Kind {
        RUN,
        OPEN,
        EXPECT,
        ROWS,
        ERROR
    }

    /** One instruction; {@code argument} is a result's name or an SQLSTATE. */
    record Step(Kind kind, int line, String argument, String sql, List<List<String>> rows) {}

    static List<Case> parse(String script) {
        return new Parser(script.lines().toList()).cases();
    }

    private static final class Parser {
        private final List<String> lines;
        private int next;

        Parser(List<String> lines) {
            this.lines = lines;
        }

        List<Case> cases() {
            List<Case> cases = new ArrayList<>();
            while (next < lines.size()) {
                String line = lines.get(next).strip();
                if (line.isEmpty() || line.startsWith("--")) {
                    next++;
                } else if (line.startsWith("!case ")) {
                    cases.add(new Case(line.substring(6), ++next, new ArrayList<>()));
                } else if (cases.isEmpty()) {
                    throw malformed("expected !case");
                } else {
                    cases.get(cases.size() - 1).steps().add(step(line));
                }
            }
            return cases;
        }

        private Step step(String line) {
            int number = next + 1;
            if (!line.startsWith("!")) {
                return new Step(Kind.RUN, number, "", sql(), List.of());
            }
            String[] words = line.split("\\s+", -1);
            if (words.length != (words[0].equals("!rows") ? 1 : 2)) {
                throw malformed("wrong number of words");
            }
            next++;
            return switch (words[0]) {
                case "!open" -> new Step(Kind.OPEN, number, words[1], sql(), List.of());
                case "!expect" -> new Step(Kind.EXPECT, number, words[1], "", rows());
                case "!rows" -> new Step(Kind.ROWS, number, "", sql(), rows());
                case "!error" -> new Step(Kind.ERROR, number, words[1], sql(), List.of());
                default -> throw malformed("unknown instruction " + words[0]);
            };
        }

        private String sql() {
            StringBuilder sql = new StringBuilder();
            while (next < lines.size() && !lines.get(next).startsWith("!")) {
                String line = lines.get(next++).stripTrailing();
                if (line.endsWith(";") && !line.strip().startsWith("--")) {
                    return sql.append(line, 0, line.length() - 1).toString();
                }
                sql.append(line).append('\n');
            }
            throw malformed("the statement has no semicolon");
        }

        private List<List<String>> rows() {
            List<List<String>> rows = new ArrayList<>();
            while (next < lines.size() && !lines.get(next).isBlank()) {
                String line = lines.get(next);
                if (line.startsWith("!")) {
                    throw malformed("rows end at a blank line");
                }
                if (!line.startsWith("-- ")) {
                    rows.add(List.of(line.split("\\|", -1)).stream()
                            .map(String::strip)
                            .toList());
                }
                next++;
            }
            return rows;
        }

        private IllegalArgumentException malformed(String why) {
            return new IllegalArgumentException("near line " + (next + 1) + ": " + why);
        }
    }
}
