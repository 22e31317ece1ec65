package io.felucca.runtime.rank;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.report.Limit;
import io.felucca.value.SortKey;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which rows of each partition are in a top-k: those whose rank is above {@code offset}, by at most {@code limit}.
 *
 * @param types the input's
 * @param numbered whether the output has one more column, with the rank
 */
public record Selection(
        List<Type> types,
        List<Integer> partition,
        List<SortKey> order,
        Rank rank,
        Limit offset,
        Limit limit,
        boolean numbered)
        implements Serializable {

    List<Type> outputTypes() {
        return numbered ? Stream.concat(types.stream(), Stream.of(Type.BIGINT)).toList() : types;
    }

    List<Type> partitionTypes() {
        return partition.stream().map(types::get).toList();
    }

    /** The greatest rank that is selected. */
    long lastRank(Bindings bindings) {
        long sum = offset.resolve(bindings) + limit.resolve(bindings);
        return sum < 0 ? Long.MAX_VALUE : sum;
    }

    /** Adds a change to a batch of the output's types. */
    void emit(Batch out, byte op, long time, long step, Batch from, int row, long number) {
        int at = out.addChange(op, time, step);
        for (int column = 0; column < types.size(); column++) {
            out.column(column).copy(at, from.column(column), row);
        }
        if (numbered) {
            out.column(types.size()).setLong(at, number);
        }
    }
}
