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
        return restrictions.stream()
                .map(each -> new Condition(each.column(), each.comparison().symbol(), each.value()))
                .toList();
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
