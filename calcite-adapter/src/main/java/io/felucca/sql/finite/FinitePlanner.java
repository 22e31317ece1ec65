package io.felucca.sql.finite;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.planner.clock.ContextSubqueries;
import io.felucca.planner.rel.OuterRow;
import io.felucca.sql.types.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;

/** Plans finite queries. */
public final class FinitePlanner {
    private FinitePlanner() {}

    /**
     * Plans and compiles a tree that no rule has run on.
     *
     * @throws FeluccaException with {@code 0A000} if some part of it cannot be run
     */
    public static FiniteQuery plan(RelNode rel) {
        Level level = new Level(rel.getCluster().getRexBuilder());
        Operator root = new RelPlanner(level, ContextSubqueries.apply(rel)).plan();
        List<Integer> parameters = new ArrayList<>();
        for (RexNode argument : level.arguments()) {
            if (argument instanceof RexFieldAccess access) {
                throw OuterRow.unsupported(access);
            }
            parameters.add(argument instanceof RexDynamicParam parameter ? parameter.getIndex() : PlannedQuery.NOW);
        }
        return new PlannedQuery(
                root, Field.types(Types.fields(rel.getRowType())), parameters, Draft.types(level.arguments()));
    }
}
