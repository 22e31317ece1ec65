package io.felucca.engine.statement;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.engine.query.ListedBatches;
import io.felucca.session.Cancellation;
import io.felucca.session.Outcome;
import io.felucca.session.Prepared;
import io.felucca.sql.parse.Statement;
import java.util.List;

/** {@code EXPLAIN} of a query, with a row for each line. */
final class Explain implements Command {
    private static final List<Field> PLAN = List.of(new Field("plan", Type.VARCHAR, false));

    private final Statement.Explain.Mode mode;
    private final Select select;
    private final Planning planning;

    Explain(Statement.Explain explain, Planning planning) {
        this.mode = explain.mode();
        this.select = Select.plan(explain.query(), planning);
        this.planning = planning;
    }

    @Override
    public List<Prepared.Parameter> parameters() {
        return select.parameters();
    }

    @Override
    public List<Field> columns() {
        return PLAN;
    }

    @Override
    public Outcome run(Batch arguments, Cancellation cancellation) {
        List<String> lines = switch (mode) {
            case PLAN -> select.explain(arguments, cancellation);
            case ANALYZE -> select.analyze(arguments, cancellation);
            case CODE ->
                select.code().isBlank()
                        ? List.of("// This plan needs no generated code.")
                        : select.code().lines().toList();
        };
        return planning.result(
                PLAN, ListedBatches.batchOf(PLAN, lines.stream().map(List::of).toList()), cancellation);
    }
}
