package io.felucca.sql.continuous;

import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rule.Trees;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/**
 * A query that has been validated and rewritten, and has yet to be compiled. If it is a {@link
 * io.felucca.sql.parse.Shape}, literals can take the places of its parameters. Each keeps its own type, since generated
 * code compares in a type that holds both sides. Safe for many threads.
 */
public final class PlanTemplate {
    private final RelNode result;
    private final Function<RelNode, ContinuousPlan> compiler;

    PlanTemplate(RelNode result, Function<RelNode, ContinuousPlan> compiler) {
        this.result = result;
        this.compiler = compiler;
    }

    /** The plan of the query as it is. */
    public synchronized ContinuousPlan compile() {
        return compiler.apply(result);
    }

    /** The plan with these literals, by parameter; or null unless each is compared with a value of its own kind. */
    public synchronized @Nullable ContinuousPlan fill(List<Object> literals) {
        Filling filling = new Filling(result.getCluster().getRexBuilder(), literals);
        RelNode filled = Trees.fromLeaves(result, rel -> rel.accept(filling));
        boolean complete = filling.used.cardinality() == literals.size() && !holdsParameter(filled);
        return complete ? compiler.apply(filled) : null;
    }

    /** A subquery that is read as a stream is not filled, and an item of WITH may stand both inside and outside it. */
    private static boolean holdsParameter(RelNode rel) {
        return StreamProperties.expressions(rel).stream().anyMatch(PlanTemplate::hasParameter)
                || rel.getInputs().stream().anyMatch(PlanTemplate::holdsParameter)
                || (rel instanceof PlannedSubquery subquery
                        && holdsParameter(subquery.result().rel()));
    }

    private static boolean hasParameter(RexNode node) {
        return node instanceof RexDynamicParam
                || (node instanceof RexCall call && call.getOperands().stream().anyMatch(PlanTemplate::hasParameter));
    }

    private static final class Filling extends RexShuttle {
        final BitSet used = new BitSet();
        private final RexBuilder builder;
        private final List<Object> literals;

        Filling(RexBuilder builder, List<Object> literals) {
            this.builder = builder;
            this.literals = literals;
        }

        @Override
        public RexNode visitCall(RexCall original) {
            RexCall call = (RexCall) super.visitCall(original);
            if (!call.isA(SqlKind.BINARY_COMPARISON)) {
                return call;
            }
            List<RexNode> sides = new ArrayList<>(call.getOperands());
            for (int side = 0; side < 2; side++) {
                RexNode other = call.getOperands().get(1 - side);
                if (sides.get(side) instanceof RexDynamicParam parameter && !(other instanceof RexDynamicParam)) {
                    RexNode literal = literal(literals.get(parameter.getIndex()), other.getType());
                    if (literal != null) {
                        sides.set(side, literal);
                        used.set(parameter.getIndex());
                    }
                }
            }
            return call.clone(call.getType(), sides);
        }

        /** Null where validation would have had a say: beside a REAL, or a value of another kind. */
        private @Nullable RexNode literal(Object value, RelDataType beside) {
            SqlTypeName name = beside.getSqlTypeName();
            if (value instanceof BigDecimal number && SqlTypeUtil.isNumeric(beside) && name != SqlTypeName.REAL) {
                return builder.makeExactLiteral(number);
            } else if (value instanceof String text && SqlTypeUtil.isCharacter(beside)) {
                return builder.makeLiteral(text);
            } else if (value instanceof Instant time && name == SqlTypeName.TIMESTAMP) {
                return builder.makeTimestampLiteral(TimestampString.fromMillisSinceEpoch(time.toEpochMilli()), 3);
            } else if (value instanceof LocalDate date && name == SqlTypeName.DATE) {
                return builder.makeDateLiteral(DateString.fromDaysSinceEpoch((int) date.toEpochDay()));
            }
            return null;
        }
    }
}
