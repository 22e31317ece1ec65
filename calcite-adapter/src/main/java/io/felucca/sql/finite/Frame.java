package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.scan.Batches;
import io.felucca.spi.Environment;
import io.felucca.sql.codegen.GeneratedCode;
import io.felucca.sql.codegen.HostFunction;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a query or subquery.
 *
 * @param arguments one row, with the values that its {@link Level} takes from outside
 */
record Frame(Run run, Batch arguments) {
    /** A frame with these values, which have these types. */
    static Frame of(Run run, List<Type> types, List<@Nullable Object> values) {
        Batch arguments = new Batch(types, 1);
        arguments.addRow();
        for (int i = 0; i < types.size(); i++) {
            arguments.column(i).set(0, values.get(i));
        }
        return new Frame(run, arguments);
    }

    void checkCancelled() {
        run.context().cancellation().check();
    }

    <T> T instantiate(GeneratedCode<T> code) {
        return instantiate(code, bindings());
    }

    <T> T instantiate(GeneratedCode<T> code, Bindings bindings) {
        return HostFunction.bind(code, function -> ((Subquery) function).in(run))
                .instantiate(bindings);
    }

    /** New bindings, with this frame's arguments. */
    Bindings bindings() {
        return new Bindings(arguments, environment(), run.context().bindings().approximate())
                .with(run.context().bindings().calls());
    }

    Environment environment() {
        return run.context().bindings().environment();
    }

    /** Opens an operator that is part of the plan. */
    Batches open(Operator operator) {
        return run.watch(operator, operator.open(this));
    }

    /** Reads all of an operator's rows. */
    void read(Operator operator, Consumer<Batch> consumer) {
        try (Batches batches = open(operator)) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                checkCancelled();
                consumer.accept(batch);
            }
        }
    }

    /** The row of an operator that has exactly one. */
    Batch onlyRow(Operator operator) {
        try (Batches batches = open(operator)) {
            return Objects.requireNonNull(batches.next());
        }
    }
}
