package io.felucca.sql.catalog;

import java.util.Collection;
import java.util.Locale;

/** Finds the name that a mistyped one was meant to be. */
public final class Suggestions {
    private Suggestions() {}

    /** {@code " Did you mean x?"} with the nearest of the known names, or nothing if none is near. */
    public static String didYouMean(String wrong, Collection<String> known) {
        String suggestion = "";
        int least = Math.max(1, wrong.length() / 3) + 1;
        for (String name : known) {
            if (Math.abs(name.length() - wrong.length()) < least) {
                int edits = edits(wrong.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
                if (edits < least && edits < wrong.length() && edits > 0) {
                    least = edits;
                    suggestion = " Did you mean " + name + "?";
                }
            }
        }
        return suggestion;
    }

    /** How many characters must be added, dropped, changed, or swapped with a neighbour. */
    private static int edits(String from, String to) {
        int[][] edits = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int change = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(change, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[from.length()][to.length()];
    }
}
