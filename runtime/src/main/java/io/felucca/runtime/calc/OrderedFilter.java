package io.felucca.runtime.calc;

import io.felucca.api.Batch;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Calculation;
import io.felucca.runtime.code.Stage;
import io.felucca.runtime.measure.Adaptation;
import io.felucca.runtime.measure.Adaptive;
import io.felucca.runtime.measure.DropOrder;
import io.felucca.runtime.measure.TimeSampler;
import io.felucca.runtime.state.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A calculation that tests the terms of its filter one at a time, in the {@link DropOrder} that drops rows most cheaply.
 *
 * <p>So that the order cannot show, a row that any term drops is dropped, even if another term fails on it. A row that
 * none drops fails with the error of the first term that does fail, in the order of the spec.
 *
 * <pre>
 * 10 / v > 1 AND v <> 0 AND 10 / w > 1:   in  (v 2, w 2)  (0, 2)  (2, 20)  (2, 0)
 *                                         out (2, 2)                       an error
 * </pre>
 */
final class OrderedFilter implements Calculation, Adaptive {
    private final List<FilterTerms.Term> terms;
    private final Stage[] stages;
    private final @Nullable Stage projection;
    private final DropOrder order;
    private final boolean adapts;
    private final TimeSampler sampler = new TimeSampler();
    private final Ints failedRows = new Ints();
    private final Failures noteFailure = (row, cause) -> failedRows.add(row);
    private long probes;

    OrderedFilter(FilterTerms spec, Bindings bindings) {
        terms = spec.terms();
        stages = terms.stream().map(term -> term.code().instantiate(bindings)).toArray(Stage[]::new);
        projection = spec.projection() == null ? null : spec.projection().instantiate(bindings);
        order = new DropOrder(
                terms.stream().mapToDouble(FilterTerms.Term::nanos).toArray());
        adapts = bindings.adaptive();
    }

    @Override
    public int apply(Batch in, Batch out, int[] selected, Failures failures) {
        int count = in.size();
        for (int row = 0; row < count; row++) {
            selected[row] = row;
        }
        int weight = adapts ? sampler.weight(count) : 0;
        long before = weight > 0 ? System.nanoTime() : 0;
        for (int place = 0; place < stages.length && count > 0; place++) {
            int term = order.at(place);
            int tested = count;
            count = stages[term].apply(in, out, selected, tested, noteFailure);
            probes += tested;
            long after = weight > 0 ? System.nanoTime() : 0;
            order.note(term, tested - count, weight * (after - before));
            before = after;
        }
        if (adapts) {
            order.review(in.size());
        }
        if (failedRows.size() > 0) {
            judgeFailedRows(in, out, failures);
        }
        return projection == null || count == 0 ? count : projection.apply(in, out, selected, count, failures);
    }

    private void judgeFailedRows(Batch in, Batch out, Failures failures) {
        int[] rows = Arrays.copyOf(failedRows.array(), failedRows.size());
        failedRows.clear();
        Arrays.sort(rows);
        for (int row : rows) {
            RuntimeException error = errorOf(in, out, row);
            if (error != null) {
                failures.failed(row, error);
            }
        }
    }

    /** The row's first error, or null if a term drops it. */
    private @Nullable RuntimeException errorOf(Batch in, Batch out, int row) {
        List<RuntimeException> errors = new ArrayList<>();
        for (Stage stage : stages) {
            int known = errors.size();
            int passed = stage.apply(in, out, new int[] {row}, 1, (same, cause) -> errors.add(cause));
            if (passed == 0 && errors.size() == known) {
                return null;
            }
        }
        return errors.isEmpty() ? null : errors.get(0);
    }

    @Override
    public Adaptation adaptation() {
        String text = IntStream.range(0, stages.length)
                .mapToObj(place -> terms.get(order.at(place)).text())
                .collect(Collectors.joining(", then "));
        return new Adaptation(text, order.reorders(), probes);
    }
}
