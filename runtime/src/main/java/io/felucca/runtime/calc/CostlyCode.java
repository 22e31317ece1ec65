package io.felucca.runtime.calc;

import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Calculation;
import io.felucca.runtime.code.Code;
import java.util.List;

/**
 * A calculation whose results are worth keeping for other queries: it takes long, and depends on nothing but a row of
 * these types and the query's arguments.
 */
public record CostlyCode(List<Type> input, Code<Calculation> code) implements Code<Calculation> {
    @Override
    public Calculation instantiate(Bindings bindings) {
        return code.instantiate(bindings);
    }
}
