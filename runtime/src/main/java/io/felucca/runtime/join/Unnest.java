package io.felucca.runtime.join;

import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.RowsFunction;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code UNNEST}: a row for each position in some arrays, with NULL where one is shorter than the others. */
public record Unnest(boolean numbered) implements Code<RowsFunction>, RowsFunction {
    @Override
    public RowsFunction instantiate(Bindings bindings) {
        return this;
    }

    @Override
    public Stream<@Nullable Object[]> rows(@Nullable Object[] arrays) {
        int longest = 0;
        for (Object array : arrays) {
            longest = Math.max(longest, array instanceof List<?> list ? list.size() : 0);
        }
        return IntStream.range(0, longest).mapToObj(position -> row(arrays, position));
    }

    private @Nullable Object[] row(@Nullable Object[] arrays, int position) {
        @Nullable Object[] row = new Object[arrays.length + (numbered ? 1 : 0)];
        for (int i = 0; i < arrays.length; i++) {
            row[i] = arrays[i] instanceof List<?> list && position < list.size() ? list.get(position) : null;
        }
        if (numbered) {
            row[arrays.length] = position + 1L;
        }
        return row;
    }
}
