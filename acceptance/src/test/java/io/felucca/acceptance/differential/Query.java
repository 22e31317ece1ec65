package io.felucca.acceptance.differential;

import java.util.List;

/**
 * A query in a form that serves both Felucca and an oracle. In its text {0}, {1} and so on stand for streams with
 * windows, {context} for the context, and {arrival} for the order of rows that tie in time.
 *
 * @param list the select list, or null if {@code rest} is the whole query
 * @param inputs the windows, unless there is one {@code periodic} window that reports
 */
record Query(String list, String rest, List<Sliding> inputs, Periodic periodic) {
    List<String> streams() {
        return periodic != null
                ? periodic.streams()
                : inputs.stream().map(Sliding::stream).distinct().toList();
    }

    /** Whether the select list can be put in RSTREAM and its kin. */
    boolean takesForms() {
        return list != null && !list.startsWith("DISTINCT");
    }

    boolean hasPeriodicInput() {
        return inputs.stream().anyMatch(input -> input.sql().matches(".*(SLIDE|SESSION).*"));
    }

    /** The query for Felucca, as {@code SELECT}, {@code SELECT STREAM}, or with its list in ISTREAM or its kin. */
    String forFelucca(String form) {
        String sql = switch (form) {
            case "" -> text();
            case "STREAM" ->
                list == null ? "SELECT STREAM * FROM (" + rest + ") whole" : "SELECT STREAM " + list + rest;
            default -> "SELECT " + form + "(" + list + ")" + rest;
        };
        for (int i = 0; i < inputs.size(); i++) {
            sql = sql.replace("{" + i + "}", inputs.get(i).sql());
        }
        return sql.replace("{0}", periodic == null ? "" : periodic.sql())
                .replace("{context}", "CONTEXT('c')")
                .replace("{arrival}", "");
    }

    /** The query over the tables w0, w1 and so on, which hold the windows' rows. */
    String forOracle() {
        String sql = text();
        for (int i = 0; i < inputs.size(); i++) {
            String condition = inputs.get(i).condition();
            sql = sql.replace(
                    "{" + i + "}", condition == null ? "w" + i : "(SELECT * FROM w" + i + " WHERE " + condition + ")");
        }
        return sql.replace("{0}", "w0")
                .replace("{context}", "(SELECT v FROM c)")
                .replace("{arrival}", ", id");
    }

    private String text() {
        return list == null ? rest : "SELECT " + list + rest;
    }
}
