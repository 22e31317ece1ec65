package io.felucca.engine.table;

import io.felucca.api.Batch;
import io.felucca.sql.finite.Batches;
import io.felucca.sql.finite.Restriction;
import io.felucca.storage.row.Condition;
import io.felucca.storage.row.Scan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates between the finite executor's terms for reading a table and the storage's. */
final class Scans {
    private Scans() {}

    static List<Condition> conditions(List<Restriction> restrictions) {
        return restrictions.stream().map(Scans::condition).toList();
    }

    private static Condition condition(Restriction restriction) {
        int column = restriction.column();
        Object value = restriction.value();
        return switch (restriction.comparison()) {
            case EQUAL -> new Condition.OneOf(column, List.of(value));
            case LESS -> new Condition.Bound(column, true, false, value);
            case LESS_OR_EQUAL -> new Condition.Bound(column, true, true, value);
            case GREATER -> new Condition.Bound(column, false, false, value);
            case GREATER_OR_EQUAL -> new Condition.Bound(column, false, true, value);
        };
    }

    static Batches batches(Scan scan) {
        return new Batches() {
            @Override
            public @Nullable Batch next() {
                return scan.next();
            }

            @Override
            public void close() {
                scan.close();
            }
        };
    }
}
