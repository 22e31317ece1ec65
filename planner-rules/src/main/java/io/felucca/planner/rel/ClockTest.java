package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/**
 * A condition with {@code NOW()}, whose value for a row changes on time. The output is the rows for which it is TRUE,
 * or, if it {@code marks}, every row with the value as one more column.
 */
public final class ClockTest extends SingleRel implements StreamRel {
    private final RexNode condition;
    private final boolean marks;

    public ClockTest(RelNode input, RexNode condition, boolean marks) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.condition = condition;
        this.marks = marks;
    }

    public RexNode condition() {
        return condition;
    }

    public boolean marks() {
        return marks;
    }

    @Override
    protected RelDataType deriveRowType() {
        RelDataTypeFactory.Builder columns = getCluster()
                .getTypeFactory()
                .builder()
                .addAll(input.getRowType().getFieldList());
        return marks ? columns.add("$clock", condition.getType()).uniquify().build() : input.getRowType();
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new ClockTest(sole(inputs), condition, marks);
    }

    @Override
    public RelNode accept(RexShuttle shuttle) {
        RexNode changed = condition.accept(shuttle);
        return changed.equals(condition) ? this : new ClockTest(input, changed, marks);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("condition", condition).itemIf("marks", true, marks);
    }

    @Override
    public Retraction retraction() {
        return Retraction.ANY_ORDER;
    }

    @Override
    public List<RexNode> expressions() {
        return List.of(condition);
    }
}
