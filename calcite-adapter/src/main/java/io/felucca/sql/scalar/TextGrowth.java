package io.felucca.sql.scalar;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;

/**
 * The functions whose text can be far longer than their arguments. Each refuses a result that is too long before it
 * builds it.
 *
 * @param limit {@code max_value_size}
 */
public record TextGrowth(long limit) {
    public String concat(String a, String b) {
        check("||", (double) a.length() + b.length());
        return a.concat(b);
    }

    public String repeat(String text, long times) {
        check("REPEAT", text.length() * (double) times);
        return text.isEmpty() ? text : text.repeat((int) Math.max(times, 0));
    }

    public String replace(String text, String sought, String replacement) {
        if (sought.isEmpty()) {
            return text;
        }
        int gain = replacement.length() - sought.length();
        double length = text.length();
        for (int at = text.indexOf(sought); gain > 0 && at >= 0; at = text.indexOf(sought, at + sought.length())) {
            length += gain;
        }
        check("REPLACE", length);
        return text.replace(sought, replacement);
    }

    public String padLeft(String text, long length) {
        return padLeft(text, length, " ");
    }

    /** Text that is too long is cut to the length. */
    public String padLeft(String text, long length, String filler) {
        return padding("LPAD", text, length, filler) + Strings.left(text, length);
    }

    public String padRight(String text, long length) {
        return padRight(text, length, " ");
    }

    public String padRight(String text, long length, String filler) {
        return Strings.left(text, length) + padding("RPAD", text, length, filler);
    }

    private String padding(String function, String text, long length, String filler) {
        check(function, (double) length);
        long missing = Math.max(length, 0) - Strings.length(text);
        return missing <= 0 || filler.isEmpty()
                ? ""
                : Strings.left(filler.repeat((int) (missing / Strings.length(filler)) + 1), missing);
    }

    private void check(String function, double length) {
        if (length > (double) Math.min(limit, Integer.MAX_VALUE / 4)) {
            throw new FeluccaException(
                    SqlState.OVER_LIMIT,
                    function + " would make text of " + (long) length + " characters, over max_value_size (" + limit
                            + " bytes)");
        }
    }
}
