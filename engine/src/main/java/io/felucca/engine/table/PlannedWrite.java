package io.felucca.engine.table;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.runtime.scan.Batches;
import io.felucca.session.Prepared;
import io.felucca.sql.finite.FiniteQuery;
import io.felucca.sql.finite.RelationReader;
import io.felucca.sql.modify.Modification;
import io.felucca.storage.Edits;
import io.felucca.storage.Snapshot;
import io.felucca.storage.Table;
import io.felucca.storage.Transaction;
import io.felucca.storage.row.Row;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Runs a {@link Modification}'s query, and turns its rows into edits. */
final class PlannedWrite implements TableWrite {
    private final Table table;
    private final Modification plan;
    private final Defaults defaults;

    PlannedWrite(Table table, Modification plan, Defaults defaults) {
        this.table = table;
        this.plan = plan;
        this.defaults = defaults;
        for (Modification.Action action : plan.actions()) {
            for (Modification.Assignment assignment : action.assignments()) {
                if (assignment.source() != Modification.Assignment.DEFAULT) {
                    try {
                        RowBuilder.requireAssignable(table, assignment.column());
                    } catch (FeluccaException e) {
                        throw e.at(assignment.position().toString());
                    }
                }
            }
        }
    }

    @Override
    public List<Prepared.Parameter> parameters() {
        return plan.parameters();
    }

    @Override
    public long[] run(
            Transaction transaction,
            Batch arguments,
            Tables.Context context,
            Function<Snapshot, RelationReader> readers) {
        RowBuilder builder = new RowBuilder(table, defaults, context);
        return transaction.atomically(() -> {
            long[] counts = new long[arguments.size()];
            for (int i = 0; i < counts.length; i++) {
                Batch one = new Batch(arguments.types(), 1);
                one.addRows(arguments, i, 1);
                counts[i] = transaction.write(table, context.cancellation(), (snapshot, edits) -> {
                    FiniteQuery.Context run = context.forQuery(one, readers.apply(snapshot));
                    try (Batches changes = plan.query().run(run)) {
                        collect(changes, builder, edits);
                    }
                });
            }
            return counts;
        });
    }

    private void collect(Batches changes, RowBuilder builder, Edits edits) {
        Set<Long> changed = new HashSet<>();
        for (Batch rows = changes.next(); rows != null; rows = changes.next()) {
            Column actions = rows.column(plan.actionColumn());
            for (int i = 0; i < rows.size(); i++) {
                if (actions.isNull(i)) {
                    continue;
                }
                Modification.Action action = plan.actions().get((int) actions.getLong(i));
                if (action.kind() == Modification.Kind.INSERT) {
                    edits.insert(builder.assign(null, action.assignments(), rows, i));
                    continue;
                }
                Row before = Row.of(rows.column(plan.rowIdColumn()).getLong(i), rows, i, plan.rowIdColumn());
                if (!changed.add(before.id())) {
                    throw new FeluccaException(
                            SqlState.MORE_THAN_ONE_ROW,
                            "MERGE would change " + table.describeRow(before)
                                    + " twice, since several source rows match it. Leave one source row for each.");
                }
                if (action.kind() == Modification.Kind.DELETE) {
                    edits.delete(before);
                } else {
                    edits.update(before, builder.assign(before, action.assignments(), rows, i));
                }
            }
        }
    }
}
