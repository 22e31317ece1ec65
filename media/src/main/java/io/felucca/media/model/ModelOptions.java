package io.felucca.media.model;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.value.Texts;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The {@code WITH (...)} of a model. */
record ModelOptions(Map<String, String> given) {
    /** Those that say that the model is a detector. */
    static final List<String> OF_DETECTORS =
            List.of("layout", "labels", "threshold", "overlap", "box", "units", "background");

    static final List<String> OF_ALL = List.of("size", "resize", "channels", "scale", "mean", "std", "output");

    boolean has(String key) {
        return given.containsKey(key);
    }

    /** The items between commas. */
    List<String> list(String key) {
        return has(key)
                ? Arrays.stream(given.getOrDefault(key, "").split(",", -1))
                        .map(String::strip)
                        .toList()
                : List.of();
    }

    <E extends Enum<E>> Optional<E> choice(String key, Class<E> choices) {
        List<String> words = Arrays.stream(choices.getEnumConstants())
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList();
        return word(key, words).map(word -> choices.getEnumConstants()[words.indexOf(word)]);
    }

    Optional<String> word(String key, List<String> words) {
        Optional<String> word =
                Optional.ofNullable(given.get(key)).map(text -> text.strip().toLowerCase(Locale.ROOT));
        if (word.isPresent() && !words.contains(word.get())) {
            throw bad(key, "one of " + String.join(", ", words));
        }
        return word;
    }

    double fraction(String key, double standard) {
        double value = has(key) ? number(given.getOrDefault(key, "")) : standard;
        if (!(value >= 0 && value <= 1)) {
            throw bad(key, "a number from 0 to 1");
        }
        return value;
    }

    /** A number for each channel, from one for all or one for each. */
    double[] perChannel(String key, int channels, double standard) {
        List<String> items = list(key);
        double[] values = new double[channels];
        Arrays.setAll(values, i -> items.isEmpty() ? standard : number(items.get(i % items.size())));
        if ((items.size() > 1 && items.size() != channels)
                || !Arrays.stream(values).allMatch(Double::isFinite)) {
            throw bad(key, channels == 1 ? "a number" : "a number, or " + channels + " with commas between them");
        }
        return values;
    }

    /** A number, or a quotient such as 1/255; otherwise NaN. */
    private static double number(String text) {
        String[] parts = text.split("/", 2);
        try {
            return Double.parseDouble(parts[0]) / (parts.length == 2 ? Double.parseDouble(parts[1]) : 1);
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }

    FeluccaException bad(String key, String wanted) {
        return new FeluccaException(
                SqlState.BAD_OPTION, key + " must be " + wanted + ", and is " + Texts.quote(given.get(key)));
    }
}
