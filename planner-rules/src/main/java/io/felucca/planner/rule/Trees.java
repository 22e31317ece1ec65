package io.felucca.planner.rule;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;

/** Rewrites a whole tree in one pass, for the rewrites that apply once to each node. */
public final class Trees {
    private Trees() {}

    /** Replaces each node, after its inputs. A replacement is not looked at again. */
    public static RelNode fromLeaves(RelNode rel, UnaryOperator<RelNode> replace) {
        List<RelNode> inputs = rel.getInputs().stream()
                .map(input -> fromLeaves(input, replace))
                .toList();
        return replace.apply(inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs));
    }
}
