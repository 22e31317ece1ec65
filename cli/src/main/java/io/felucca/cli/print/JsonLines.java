package io.felucca.cli.print;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One object on each line. NaN and the infinities, which JSON lacks, are strings. */
final class JsonLines implements Lines {
    private final List<String> keys = new ArrayList<>();

    /** A label that repeats gains a number, since a parser would keep only one of two equal keys. */
    JsonLines(List<String> labels) {
        Set<String> taken = new HashSet<>();
        for (String label : labels) {
            String key = label;
            for (int n = 2; taken.contains(key) || (n > 2 && labels.contains(key)); n++) {
                key = label + "_" + n;
            }
            taken.add(key);
            keys.add(text(key));
        }
    }

    @Override
    public String header() {
        return "";
    }

    @Override
    public void append(@Nullable Object[] values, StringBuilder out) {
        for (int i = 0; i < values.length; i++) {
            out.append(i == 0 ? '{' : ',').append(keys.get(i)).append(':').append(text(values[i]));
        }
        out.append("}\n");
    }

    static String text(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(JsonLines::text).collect(Collectors.joining(",", "[", "]"));
        } else if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof String
                || (value instanceof Number number && !Double.isFinite(number.doubleValue()))) {
            // Printable's escapes are JSON's.
            return '"' + Printable.line(value.toString().replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
        }
        return String.valueOf(value);
    }
}
