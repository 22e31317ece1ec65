package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelVisitor;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/**
 * A window over an insert-only input, with the same columns: it turns rows into {@code +} and {@code -}. A trigger
 * window has a second insert-only input, whose rows are the triggers and whose columns are the partition's.
 */
public final class StreamWindow extends AbstractRelNode implements StreamRel {
    private final WindowSpec spec;
    private final boolean leading;
    private List<RelNode> inputs;

    public StreamWindow(RelNode input, WindowSpec spec) {
        this(List.of(input), spec);
    }

    public StreamWindow(List<RelNode> inputs, WindowSpec spec) {
        this(inputs, spec, false);
    }

    private StreamWindow(List<RelNode> inputs, WindowSpec spec, boolean leading) {
        super(inputs.get(0).getCluster(), inputs.get(0).getTraitSet());
        this.inputs = List.copyOf(inputs);
        this.spec = spec;
        this.leading = leading;
    }

    public WindowSpec spec() {
        return spec;
    }

    /**
     * Whether all the query's windows have this one's boundaries and bounds. Its partitions can then report one by one.
     */
    public boolean isLeading() {
        return leading;
    }

    public StreamWindow asLeading() {
        return new StreamWindow(inputs, spec, true);
    }

    /** The rows that the window holds. */
    public RelNode getInput() {
        return inputs.get(0);
    }

    @Override
    public List<RelNode> getInputs() {
        return inputs;
    }

    /** Another window over other rows, with the same triggers. */
    public StreamWindow over(RelNode input, WindowSpec newSpec) {
        return new StreamWindow(replacing(0, input), newSpec, leading);
    }

    @Override
    public void replaceInput(int ordinal, RelNode input) {
        inputs = replacing(ordinal, input);
        recomputeDigest();
    }

    private List<RelNode> replacing(int ordinal, RelNode input) {
        List<RelNode> replaced = new ArrayList<>(inputs);
        replaced.set(ordinal, input);
        return List.copyOf(replaced);
    }

    @Override
    public void childrenAccept(RelVisitor visitor) {
        for (int i = 0; i < inputs.size(); i++) {
            visitor.visit(inputs.get(i), i, this);
        }
    }

    @Override
    protected RelDataType deriveRowType() {
        return getInput().getRowType();
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> newInputs) {
        return new StreamWindow(newInputs, spec, leading);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        super.explainTerms(writer).input("input", getInput());
        if (inputs.size() > 1) {
            writer.input("triggers", inputs.get(1));
        }
        return writer.item("window", spec);
    }

    @Override
    public Retraction retraction() {
        if (spec instanceof WindowSpec.Unbounded || spec instanceof WindowSpec.Landmark) {
            return Retraction.NEVER;
        }
        return spec instanceof WindowSpec.Predicate || spec instanceof WindowSpec.PartitionedRows
                ? Retraction.ANY_ORDER
                : Retraction.IN_ORDER;
    }

    @Override
    public List<RexNode> expressions() {
        return spec instanceof WindowSpec.Predicate predicate ? List.of(predicate.predicate()) : List.of();
    }
}
