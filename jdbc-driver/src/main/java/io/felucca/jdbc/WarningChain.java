package io.felucca.jdbc;

import io.felucca.api.SqlState;
import io.felucca.session.Warning;
import java.sql.SQLWarning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The warnings that nobody has cleared yet. It is bounded, as many applications never clear them. */
final class WarningChain {
    private static final int LONGEST = 1000;

    private volatile @Nullable SQLWarning first;
    private int length;

    void add(List<Warning> warnings) {
        if (!warnings.isEmpty()) {
            warnings.forEach(this::append);
        }
    }

    private synchronized void append(Warning warning) {
        if (length > LONGEST) {
            return;
        }
        SQLWarning link = length++ == LONGEST
                ? new SQLWarning("further warnings were left out", SqlState.WARNING.code())
                : new SQLWarning(warning.message(), warning.state().code());
        SQLWarning head = first;
        if (head == null) {
            first = link;
        } else {
            head.setNextWarning(link);
        }
    }

    @Nullable
    SQLWarning first() {
        return first;
    }

    void clear() {
        if (first != null) {
            synchronized (this) {
                first = null;
                length = 0;
            }
        }
    }
}
