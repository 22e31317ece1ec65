package io.felucca.sql.parse;

import java.util.regex.Pattern;

/** Turns Calcite's messages into the style of ours. */
public final class Wording {
    private static final Pattern NOISE = Pattern.compile(" CHARACTER SET \"[^\"]*\"| NOT NULL|_UTF-8|`|\\bRecordType");
    private static final Pattern TIME_PRECISION = Pattern.compile("\\b(TIME|TIMESTAMP)\\(3\\)");
    private static final int LONGEST = 400;

    private Wording() {}

    /** The message on one line, starting in lower case, with types spelt as users write them. */
    public static String plain(String message) {
        String text =
                TIME_PRECISION.matcher(NOISE.matcher(message).replaceAll("")).replaceAll("$1");
        text = text.replaceAll("\\s+", " ");
        if (text.length() > 1 && Character.isLowerCase(text.charAt(1))) {
            text = Character.toLowerCase(text.charAt(0)) + text.substring(1);
        }
        return text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text;
    }
}
