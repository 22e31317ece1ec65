package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** An inner join of three or more inputs, with all their columns, in no fixed order of probing. */
public final class MultiwayJoin extends AbstractRelNode implements StreamRel {
    private final List<RelNode> inputs;
    private final List<List<Integer>> keys;
    private final List<RexNode> checks;
    private final boolean lookup;

    /**
     * Creates a join.
     *
     * @param keys each a list of columns that must be equal, no two of them from one input. They connect all inputs.
     * @param checks conditions that cannot fail, each on two inputs
     * @param lookup whether the first input's rows look the others up, as in a {@link LookupJoin}
     */
    public MultiwayJoin(List<RelNode> inputs, List<List<Integer>> keys, List<RexNode> checks, boolean lookup) {
        super(inputs.get(0).getCluster(), inputs.get(0).getTraitSet());
        this.inputs = new ArrayList<>(inputs);
        this.keys = keys;
        this.checks = checks;
        this.lookup = lookup;
    }

    public boolean isLookup() {
        return lookup;
    }

    public List<List<Integer>> keys() {
        return keys;
    }

    /** The number of the first column of an input. */
    public int offset(int input) {
        return inputs.stream()
                .limit(input)
                .mapToInt(before -> before.getRowType().getFieldCount())
                .sum();
    }

    /** The input that a column is from. */
    public int inputOf(int column) {
        int input = 0;
        while (offset(input + 1) <= column) {
            input++;
        }
        return input;
    }

    @Override
    public List<RelNode> getInputs() {
        return List.copyOf(inputs);
    }

    @Override
    public void replaceInput(int ordinal, RelNode input) {
        inputs.set(ordinal, input);
        recomputeDigest();
    }

    @Override
    protected RelDataType deriveRowType() {
        RelDataTypeFactory.Builder row = getCluster().getTypeFactory().builder();
        inputs.forEach(input -> row.addAll(input.getRowType().getFieldList()));
        return row.uniquify().build();
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> others) {
        return new MultiwayJoin(others, keys, checks, lookup);
    }

    @Override
    public RelNode accept(RexShuttle shuttle) {
        return new MultiwayJoin(inputs, keys, shuttle.apply(checks), lookup);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        for (int input = 0; input < inputs.size(); input++) {
            writer.input("input#" + input, inputs.get(input));
        }
        return writer.item("keys", keys)
                .itemIf("checks", checks, !checks.isEmpty())
                .itemIf("lookup", true, lookup);
    }

    @Override
    public Retraction retraction() {
        return lookup || inputs.stream().allMatch(StreamProperties::isInsertOnly)
                ? Retraction.NEVER
                : Retraction.ANY_ORDER;
    }

    /** The checks. */
    @Override
    public List<RexNode> expressions() {
        return checks;
    }
}
