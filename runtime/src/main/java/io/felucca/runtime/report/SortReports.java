package io.felucca.runtime.report;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import io.felucca.value.SortKey;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sorts the rows of each periodic report, and keeps its first few. Rows that tie keep their order.
 *
 * <pre>
 * in  +3@10 +1@10   +2@20 +0@20
 * out +1@10 +3@10   +0@20 +2@20
 * </pre>
 */
public final class SortReports implements Operator {

    /** The columns, their order, and how many rows of a report to skip and then to keep. */
    public record Spec(List<Type> types, List<SortKey> keys, Limit offset, Limit limit) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new SortReports(this, bindings);
        }
    }

    private final List<SortKey> keys;
    private final long offset;
    private final long limit;
    private final Batch out;

    private SortReports(Spec spec, Bindings bindings) {
        offset = spec.offset().resolve(bindings);
        limit = spec.limit().resolve(bindings);
        keys = spec.keys();
        out = new Batch(spec.types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        if (in.size() == 0) {
            return in;
        }
        int[] order = IntStream.range(0, in.size())
                .boxed()
                .sorted((a, b) -> compare(in, a, b))
                .mapToInt(Integer::intValue)
                .toArray();
        long[] steps = in.steps();
        int kept = 0;
        for (int place = 0, first = 0; place < order.length; place++) {
            first = steps[place] == steps[first] ? first : place;
            if (place - first >= offset && place - first - offset < limit) {
                order[kept++] = order[place];
            }
        }
        Changes.select(out, in, order, kept);
        return out;
    }

    private int compare(Batch in, int a, int b) {
        int order = Long.compare(in.steps()[a], in.steps()[b]);
        return order != 0 ? order : SortKey.compare(keys, in, a, b);
    }
}
