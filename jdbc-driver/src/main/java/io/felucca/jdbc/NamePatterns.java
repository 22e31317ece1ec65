package io.felucca.jdbc;

import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tests for the names that metadata is asked about. Case is ignored, as it is in SQL, and null matches all. */
final class NamePatterns {
    private NamePatterns() {}

    static Predicate<String> exactly(@Nullable String wanted) {
        return name -> wanted == null || wanted.equalsIgnoreCase(name);
    }

    /** As LIKE, with a backslash as the escape. */
    static Predicate<String> like(@Nullable String pattern) {
        if (pattern == null) {
            return name -> true;
        }
        StringBuilder regex = new StringBuilder();
        boolean escaped = false;
        for (int character : pattern.codePoints().toArray()) {
            if (!escaped && character == '%') {
                regex.append(".*");
            } else if (!escaped && character == '_') {
                regex.append('.');
            } else if (escaped || character != '\\') {
                regex.append(Pattern.quote(Character.toString(character)));
            }
            escaped = !escaped && character == '\\';
        }
        return Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
                .asMatchPredicate();
    }
}
