package io.felucca.acceptance.differential;

import io.felucca.acceptance.differential.Script.Row;
import java.util.List;
import java.util.Objects;
import java.util.Random;

/** A window as Felucca spells it, and the span of the clock for which it holds each row. */
record Window(String sql, int slide, Model model) {
    Window(String sql, Model model) {
        this(sql, 0, model);
    }

    /** The times from {@code from} up to {@code to}. */
    record Span(long from, long to) {}

    interface Model {
        Span of(List<Row> rows, int index);
    }

    static final Window NONE = new Window("", (rows, i) -> new Span(rows.get(i).ts(), Script.FOREVER));

    static Window random(Random random) {
        return switch (random.nextInt(9)) {
            case 0, 1, 2 -> range(2 + random.nextInt(15));
            case 3, 4 -> rows(1 + random.nextInt(6));
            case 5 -> new Window("[ROWS UNBOUNDED]", NONE.model());
            case 6 -> periodic(1 + random.nextInt(12), 1 + random.nextInt(8));
            default -> predicate(random.nextInt(5));
        };
    }

    static Window range(int millis) {
        return new Window(
                "[RANGE " + millis + " MILLISECONDS]",
                (rows, i) -> new Span(rows.get(i).ts(), rows.get(i).ts() + millis));
    }

    static Window rows(int count) {
        return new Window(
                "[ROWS " + count + "]",
                (rows, i) -> new Span(
                        rows.get(i).ts(),
                        i + count < rows.size() ? rows.get(i + count).ts() : Script.FOREVER));
    }

    static Window periodic(int range, int slide) {
        return new Window("[RANGE " + range + " MILLISECONDS SLIDE " + slide + " MILLISECONDS]", slide, (rows, i) -> {
            long time = rows.get(i).ts();
            return new Span((time / slide + 1) * slide, ((time + range) / slide + 1) * slide);
        });
    }

    static Window predicate(int least) {
        return new Window("WINDOW (v >= " + least + ") KEY (k)", (rows, i) -> {
            Row row = rows.get(i);
            long replaced = rows.subList(i + 1, rows.size()).stream()
                    .filter(later -> Objects.equals(later.k(), row.k()))
                    .mapToLong(Row::ts)
                    .findFirst()
                    .orElse(Script.FOREVER);
            return new Span(row.ts(), row.v() != null && row.v() >= least ? replaced : row.ts());
        });
    }

    boolean isPeriodic() {
        return slide > 0;
    }
}
