package io.felucca.runtime.accumulator;

import io.felucca.value.Texts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The aggregates whose result has all their values, in order. */
final class Lists {
    private Lists() {}

    static final class Array implements Fold {
        private final List<@Nullable Object> values = new ArrayList<>();

        @Override
        public void add(@Nullable Object[] arguments) {
            values.add(arguments[0]);
        }

        @Override
        public @Nullable Object result() {
            return values.isEmpty() ? null : Collections.unmodifiableList(new ArrayList<>(values));
        }

        @Override
        public long bytes() {
            return 8L * values.size();
        }
    }

    static final class Text implements Fold {
        private final boolean hasSeparator;
        private @Nullable StringBuilder text;

        Text(boolean hasSeparator) {
            this.hasSeparator = hasSeparator;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            if (text == null) {
                text = new StringBuilder();
            } else {
                text.append(hasSeparator ? Objects.toString(arguments[1], "") : ",");
            }
            text.append(Texts.of(Objects.requireNonNull(arguments[0])));
        }

        @Override
        public @Nullable Object result() {
            return text == null ? null : text.toString();
        }

        @Override
        public long bytes() {
            return text == null ? 0 : 3L * text.length();
        }
    }
}
