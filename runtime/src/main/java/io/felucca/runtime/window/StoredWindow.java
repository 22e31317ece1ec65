package io.felucca.runtime.window;

import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.state.RowQueue;
import io.felucca.runtime.state.WindowStore;
import java.util.List;

/** The spec of a window that can keep its rows in its stream's {@link WindowStore}. */
public interface StoredWindow extends OperatorSpec {
    /** The stream of a window that keeps its rows to itself. */
    int NO_STREAM = -1;

    List<Type> types();

    /** The number of the stream whose every row it takes, or {@link #NO_STREAM}. */
    int stream();

    /** A queue for the window's rows. */
    default RowQueue queue(boolean timed, Bindings bindings) {
        return new RowQueue(types(), timed, bindings.windowStores().get(stream()));
    }
}
