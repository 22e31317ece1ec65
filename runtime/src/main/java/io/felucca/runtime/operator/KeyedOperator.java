package io.felucca.runtime.operator;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import java.util.List;

/** An operator whose state is divided by a key, and that can drop a key for {@code state_ttl} if its input only grows. */
public interface KeyedOperator extends Operator {
    /** The spec of such an operator. */
    interface Spec extends OperatorSpec {
        /** The output's columns. */
        List<Type> types();

        /** The key's columns in each input. */
        List<Integer> keys();

        /** The key's types. By default, the output has the key where the inputs have it. */
        default List<Type> keyTypes() {
            return keys().stream().map(types()::get).toList();
        }

        @Override
        KeyedOperator create(Bindings bindings);
    }

    /**
     * Drops all that it holds for some keys, as if it had never seen them. It is called between calls of
     * {@link #process}, which may then see one round in several parts.
     *
     * @param keys a row for each key, with just the key's columns
     * @return the rows that thereby leave the output, with no stamps; valid until the next call of any method
     */
    Batch forget(Batch keys);
}
