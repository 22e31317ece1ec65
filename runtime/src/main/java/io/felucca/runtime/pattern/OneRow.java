package io.felucca.runtime.pattern;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Calculation;
import io.felucca.runtime.code.Code;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs generated code on one row at a time. */
final class OneRow {
    private final Calculation calculation;
    private final Batch in;
    private final Batch out;
    private final int[] selected = new int[1];

    OneRow(Code<Calculation> code, List<Type> input, List<Type> output, Bindings bindings) {
        calculation = code.instantiate(bindings);
        in = new Batch(input, 1);
        in.addRow();
        out = new Batch(output, 1);
    }

    void set(int column, @Nullable Object value) {
        in.column(column).set(0, value);
    }

    /** Whether the row that has been set passes the filter. */
    boolean passes() {
        return calculation.apply(in, out, selected, (row, cause) -> {
                    throw cause;
                })
                == 1;
    }

    @Nullable
    Object[] results() {
        passes();
        return InputRow.valuesOf(out, 0);
    }
}
