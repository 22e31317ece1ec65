package io.felucca.planner.rule;

import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * With no key, nothing makes a row leave a predicate window.
 *
 * <pre>
 * Window(p)        Window(unbounded)
 *   s         =>     Filter(p)
 *                      s
 * </pre>
 */
final class KeylessWindowToFilter extends Rewrite<StreamWindow> {
    KeylessWindowToFilter() {
        super(StreamWindow.class, "KeylessWindowToFilter");
    }

    @Override
    @Nullable
    RelNode rewrite(StreamWindow window, RelBuilder builder) {
        if (window.spec() instanceof WindowSpec.Predicate spec && spec.keys().isEmpty()) {
            return new StreamWindow(
                    Rexes.filter(window.getInput(), List.of(spec.predicate())), new WindowSpec.Unbounded());
        }
        return null;
    }
}
