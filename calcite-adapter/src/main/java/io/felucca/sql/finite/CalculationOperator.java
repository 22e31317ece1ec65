package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.runtime.calc.ParallelCode;
import io.felucca.runtime.code.Calculation;
import io.felucca.runtime.scan.Batches;
import io.felucca.sql.codegen.GeneratedCode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Filters and projects with generated code.
 *
 * @param copied the input column behind each column that is only passed on
 * @param spreads whether its rows go to all the cores
 */
record CalculationOperator(
        Operator input,
        GeneratedCode<Calculation> code,
        List<Field> fields,
        Map<Integer, Integer> copied,
        boolean spreads,
        String text)
        implements Operator {
    @Override
    public Description describe() {
        return new Description(text, List.of(input), List.of(code));
    }

    @Override
    public Batches open(Frame frame) {
        List<Type> types = types();
        Calculation calculation = spreads
                ? new ParallelCode(bindings -> frame.instantiate(code, bindings)).instantiate(frame.bindings())
                : frame.instantiate(code);
        // A LIMIT above should not have to wait for a thousand costly calls.
        int mostRows = spreads ? 4 * frame.bindings().calls().groupRows() : Integer.MAX_VALUE;
        return Reading.map(frame, input, mostRows, memory -> in -> {
            Batch out = new Batch(types, in.size());
            out.setSize(calculation.apply(in, out, new int[in.size()], (row, cause) -> {
                throw cause;
            }));
            return out;
        });
    }

    @Override
    public Optional<Function<Collection<Object>, Operator>> indexOn(int column) {
        return Optional.ofNullable(copied.get(column))
                .flatMap(input::indexOn)
                .map(index ->
                        index.andThen(found -> new CalculationOperator(found, code, fields, copied, spreads, text)));
    }
}
