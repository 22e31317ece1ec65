package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.runtime.scan.Batches;
import io.felucca.sql.codegen.BoxedFunction;
import io.felucca.sql.codegen.HostFunction;
import io.felucca.value.Footprint;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.jspecify.annotations.Nullable;

/**
 * A subquery in an expression, as a function. Its operands are the values that IN, SOME or ALL compare, and then the
 * arguments of its plan.
 */
final class Subquery extends HostFunction {
    private final SqlOperator form;
    private final Operator plan;
    private final List<Type> compared;
    private final List<Type> arguments;
    private final boolean deterministic;

    Subquery(SqlOperator form, Operator plan, List<Type> compared, List<Type> arguments, boolean deterministic) {
        super(form.getKind() == SqlKind.SCALAR_QUERY ? "subquery" : form.getName() + " subquery");
        this.form = form;
        this.plan = plan;
        this.compared = compared;
        this.arguments = arguments;
        this.deterministic = deterministic;
    }

    Operator plan() {
        return plan;
    }

    @Override
    public boolean isDeterministic() {
        return deterministic;
    }

    /** The function as one run calls it. */
    BoxedFunction in(Run run) {
        return run.kept(this, Answers.class, () -> new Answers(run));
    }

    /** Remembers the answers for recent arguments; for IN, SOME and ALL, the rows for the last arguments. */
    private final class Answers implements BoxedFunction {
        private static final int MOST_REMEMBERED_BYTES = 1 << 20;

        private final Run run;
        private final Run.Allowance memory;
        private final Map<List<@Nullable Object>, Optional<Object>> remembered = new HashMap<>();
        private long rememberedBytes;
        private @Nullable List<@Nullable Object> lastArguments;
        private @Nullable RowSet lastRows;

        Answers(Run run) {
            this.run = run;
            this.memory = run.allowance();
        }

        @Override
        public @Nullable Object call(@Nullable Object[] operands) {
            List<@Nullable Object> all = Arrays.asList(operands);
            if (!compared.isEmpty()) {
                return compare(all.subList(0, compared.size()), all.subList(compared.size(), all.size()));
            }
            Optional<Object> answer = deterministic ? remembered.get(all) : null;
            if (answer == null) {
                answer = Optional.ofNullable(evaluate(Frame.of(run, arguments, all)));
                if (rememberedBytes > MOST_REMEMBERED_BYTES) {
                    remembered.clear();
                    rememberedBytes = 0;
                }
                remembered.put(all, answer);
                rememberedBytes += Footprint.of(all) + Footprint.of(answer.orElse(null));
            }
            return answer.orElse(null);
        }

        private @Nullable Boolean compare(List<@Nullable Object> sought, List<@Nullable Object> given) {
            if (lastRows == null || !given.equals(lastArguments)) {
                memory.release();
                RowSet rows = new RowSet(compared, plan.types(), memory);
                Frame.of(run, arguments, given).read(plan, rows::add);
                lastRows = rows;
                lastArguments = given;
            }
            if (!(form instanceof SqlQuantifyOperator quantified)) {
                return lastRows.some(SqlKind.EQUALS, sought);
            } else if (form.getKind() == SqlKind.SOME) {
                return lastRows.some(quantified.comparisonKind, sought);
            }
            Boolean exception = lastRows.some(quantified.comparisonKind.negateNullSafe(), sought);
            return exception == null ? null : !exception;
        }

        private @Nullable Object evaluate(Frame frame) {
            if (form.getKind() == SqlKind.EXISTS || form.getKind() == SqlKind.SCALAR_QUERY) {
                try (Batches rows = frame.open(plan)) {
                    Batch first = rows.next();
                    if (form.getKind() == SqlKind.EXISTS) {
                        return first != null;
                    } else if (first != null && (first.size() > 1 || rows.next() != null)) {
                        throw new FeluccaException(
                                SqlState.MORE_THAN_ONE_ROW,
                                "a subquery that stands for one value returned more than one row");
                    }
                    return first == null ? null : first.column(0).get(0);
                }
            }
            memory.release();
            Batch rows = Rows.readAll(frame, plan, memory);
            if (form.getKind() == SqlKind.UNIQUE) {
                Batch whole = Rows.where(
                        rows, row -> !Rows.values(rows, row, 0, rows.width()).contains(null));
                return new Keys(plan.types(), memory).addNew(whole).size() == whole.size();
            }
            return IntStream.range(0, rows.size()).mapToObj(rows.column(0)::get).toList();
        }
    }
}
