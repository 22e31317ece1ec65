package io.felucca.planner.rule;

import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;
import org.jspecify.annotations.Nullable;

/** A Calcite rule that replaces one kind of node. */
abstract class Rewrite<R extends RelNode> extends RelRule<RelRule.Config> {
    /**
     * Builders that build just what they are told. Calcite's simplifications assume its own arithmetic, in which NaN
     * and overflow behave differently, and merging projections could call a changing function twice.
     */
    static final RelBuilderFactory BUILDERS = (cluster, schema) -> RelFactories.LOGICAL_BUILDER
            .create(cluster, schema)
            .transform(config -> config.withSimplify(false).withBloat(-1));

    private final Class<R> type;

    Rewrite(Class<R> type, String name) {
        super(new Pattern(BUILDERS, name, operand -> operand.operand(type).anyInputs()));
        this.type = type;
    }

    /** The node's replacement, or null to leave it. Its inputs must be {@code stripped()} before they are examined. */
    abstract @Nullable RelNode rewrite(R node, RelBuilder builder);

    @Override
    public final void onMatch(RelOptRuleCall call) {
        RelNode replacement = rewrite(type.cast(call.rel(0)), call.builder());
        if (replacement != null) {
            call.transformTo(replacement);
        }
    }

    private record Pattern(
            RelBuilderFactory relBuilderFactory, @Nullable String description, OperandTransform operandSupplier)
            implements Config {
        @Override
        public RelOptRule toRule() {
            throw new UnsupportedOperationException("a rewrite is made by its constructor");
        }

        @Override
        public Config withRelBuilderFactory(RelBuilderFactory factory) {
            return new Pattern(factory, description, operandSupplier);
        }

        @Override
        public Config withDescription(@Nullable String text) {
            return new Pattern(relBuilderFactory, text, operandSupplier);
        }

        @Override
        public Config withOperandSupplier(OperandTransform transform) {
            return new Pattern(relBuilderFactory, description, transform);
        }
    }
}
