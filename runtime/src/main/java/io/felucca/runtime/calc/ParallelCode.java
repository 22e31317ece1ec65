package io.felucca.runtime.calc;

import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Calculation;
import io.felucca.runtime.code.Code;

/** A calculation that takes so long for a row that rows go to different cores. It keeps nothing from row to row. */
public record ParallelCode(Code<Calculation> code) implements Code<Calculation> {
    @Override
    public Calculation instantiate(Bindings bindings) {
        return new ParallelCalculation(() -> code.instantiate(bindings), bindings.calls());
    }
}
