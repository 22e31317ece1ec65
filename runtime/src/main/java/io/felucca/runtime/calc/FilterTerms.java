package io.felucca.runtime.calc;

import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Calculation;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.Stage;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A calculation whose filter is a conjunction of terms that may be tested in any order, since none has a changing function.
 *
 * @param terms in their first order
 * @param projection what is computed for the rows that pass, if anything is
 */
public record FilterTerms(List<Term> terms, @Nullable Code<Stage> projection) implements Code<Calculation> {
    /** One conjunct, as SQL and as code, with about how many nanoseconds it takes for a row. */
    public record Term(String text, Code<Stage> code, double nanos) implements Serializable {}

    @Override
    public Calculation instantiate(Bindings bindings) {
        return new OrderedFilter(this, bindings);
    }
}
