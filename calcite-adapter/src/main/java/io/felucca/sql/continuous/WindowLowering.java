package io.felucca.sql.continuous;

import io.felucca.api.Type;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.runtime.calc.Calc;
import io.felucca.runtime.window.Period;
import io.felucca.runtime.window.PeriodicWindow;
import io.felucca.runtime.window.PredicateWindow;
import io.felucca.runtime.window.RangeWindow;
import io.felucca.runtime.window.RowsWindow;
import io.felucca.sql.codegen.ExpressionText;
import java.util.List;

/** Windows. An unbounded one needs no operator. */
final class WindowLowering implements Lowering<StreamWindow> {
    /** No row outstays this, and adding it to a time cannot overflow. */
    private static final long LONGEST_MILLIS = Long.MAX_VALUE / 8;

    @Override
    public Class<StreamWindow> type() {
        return StreamWindow.class;
    }

    @Override
    public int compile(StreamWindow window, Compilation compilation) {
        return compile(window, true, compilation);
    }

    /** Whether this window can leave out its deletes, if nobody needs them. */
    static boolean isByTime(WindowSpec spec) {
        return spec instanceof WindowSpec.Range || spec instanceof WindowSpec.Now;
    }

    static int compile(StreamWindow window, boolean emitsDeletes, Compilation compilation) {
        List<Type> types = Compilation.types(window);
        int input = compilation.compile(window.getInput());
        WindowSpec spec = window.spec();
        if (isByTime(spec)) {
            long millis = spec instanceof WindowSpec.Range range ? Math.min(range.millis(), LONGEST_MILLIS) : 1;
            return compilation.add(new RangeWindow.Spec(types, millis, emitsDeletes), input);
        } else if (spec instanceof WindowSpec.Rows rows) {
            return compilation.add(new RowsWindow.Spec(types, rows.count()), input);
        } else if (spec instanceof WindowSpec.Periodic periodic) {
            return compilation.add(new PeriodicWindow.Spec(types, period(periodic)), input);
        } else if (spec instanceof WindowSpec.Predicate predicate) {
            Calc.Spec test = Calculations.appending(window.getInput(), predicate.predicate())
                    .spec(compilation);
            return compilation.add(new PredicateWindow.Spec(types, predicate.keys()), compilation.add(test, input));
        }
        return input;
    }

    static Period period(WindowSpec.Periodic window) {
        return new Period(Math.min(window.range(), LONGEST_MILLIS), Math.min(window.slide(), LONGEST_MILLIS));
    }

    @Override
    public Line explain(StreamWindow window, List<String> in) {
        return new Line("Window " + text(window.spec(), in), in);
    }

    static String text(WindowSpec spec, List<String> in) {
        if (spec instanceof WindowSpec.Range range) {
            return "[RANGE " + Explanation.duration(range.millis()) + "]";
        } else if (spec instanceof WindowSpec.Rows rows) {
            return "[ROWS " + rows.count() + "]";
        } else if (spec instanceof WindowSpec.Periodic periodic) {
            return "[RANGE " + Explanation.duration(periodic.range()) + " SLIDE "
                    + Explanation.duration(periodic.slide()) + "]";
        } else if (spec instanceof WindowSpec.Predicate predicate) {
            return "(" + ExpressionText.of(predicate.predicate(), in) + ") KEY ("
                    + Explanation.names(predicate.keys(), in) + ")";
        }
        return spec instanceof WindowSpec.Now ? "[NOW]" : "[ROWS UNBOUNDED]";
    }
}
