package io.felucca.storage.definition;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.value.Texts;
import java.util.Locale;

/** Where a database's tables live. */
public enum StoreKind {
    H2,
    DERBY;

    /** Reads the value of the {@code store} option. */
    public static StoreKind of(String option) {
        for (StoreKind kind : values()) {
            if (kind.option().equalsIgnoreCase(option.strip())) {
                return kind;
            }
        }
        throw new FeluccaException(SqlState.BAD_OPTION, "store must be h2 or derby, not " + Texts.quote(option));
    }

    /** The value of the {@code store} option. */
    public String option() {
        return name().toLowerCase(Locale.ROOT);
    }
}
