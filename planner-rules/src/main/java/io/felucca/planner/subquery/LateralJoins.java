package io.felucca.planner.subquery;

import io.felucca.planner.rel.SubqueryJoin;
import io.felucca.planner.rule.Rexes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Builds the cheapest join that gives the rows of a {@link Lateral}. */
final class LateralJoins {
    private final OuterRows outer;
    private final Lateral lateral;
    private final RexBuilder builder;

    LateralJoins(OuterRows outer, Lateral lateral) {
        this.outer = outer;
        this.lateral = lateral;
        this.builder = lateral.getCluster().getRexBuilder();
    }

    RelNode build() {
        List<RexNode> arguments = outer.asColumns(lateral.arguments);
        if (Pushdown.isLinear(lateral.body) && (!lateral.pads || Pushdown.canPad(lateral.body))) {
            return inline(arguments);
        }
        Candidates rows = outer.candidates(lateral.body, arguments);
        if (rows.having() != null) {
            return ofTotal(outer.joinOnlyRow(rows));
        } else if (rows.domain().isEmpty()) {
            return lateral.pads
                    ? leftJoin(rows)
                    : finish(Nodes.join(outer.rel(), rows.rel(), rows.conditions(), JoinRelType.INNER), rows.columns());
        }
        int width = Rexes.width(outer.rel());
        outer.join(
                lateral.pads ? SubqueryJoin.Kind.LEFT : SubqueryJoin.Kind.INNER,
                rows,
                List.of(Rexes.and(builder, rows.conditions())));
        return finish(
                outer.rel(),
                Rexes.refs(outer.rel()).subList(width, width + rows.columns().size()));
    }

    /** A body that reads nothing but its outer values is computed on the outer rows themselves. */
    private RelNode inline(List<RexNode> arguments) {
        // The outer rows have been through the removal already, and it leaves them as they are.
        RelNode rows = outer.subqueries()
                .remove(new Pushdown(outer.rel(), OuterRows.numbers(arguments), lateral.pads).push(lateral.body));
        int width = Rexes.width(lateral.body);
        List<RexNode> refs = Rexes.refs(rows);
        List<RexNode> own = refs.subList(width, width + Rexes.width(lateral.getInput()));
        return Nodes.projectAs(rows, Nodes.concat(own, refs.subList(0, width)), lateral.getRowType());
    }

    private RelNode ofTotal(Candidates only) {
        List<RexNode> having = Objects.requireNonNull(only.having());
        return lateral.pads
                ? finish(
                        outer.rel(),
                        only.columns().stream()
                                .map(column -> orNull(having, column))
                                .toList())
                : finish(Rexes.filter(outer.rel(), having), only.columns());
    }

    /** A column that is computed after the join must be NULL in a padded row, which a marker tells from the others. */
    private RelNode leftJoin(Candidates rows) {
        int width = Rexes.width(outer.rel());
        RelNode marked = Rexes.append(rows.rel(), List.of(builder.makeLiteral(true)));
        RelNode joined = Nodes.join(outer.rel(), marked, rows.conditions(), JoinRelType.LEFT);
        List<RexNode> marker = List.of(Rexes.refs(joined).get(Rexes.width(joined) - 1));
        List<RexNode> columns = new ArrayList<>();
        for (RexNode column : rows.columns()) {
            RexNode padded = outer.padded(column, width);
            columns.add(column instanceof RexInputRef ref && ref.getIndex() >= width ? padded : orNull(marker, padded));
        }
        return finish(joined, columns);
    }

    private RexNode orNull(List<RexNode> conditions, RexNode value) {
        return outer.when(conditions, value, builder.makeNullLiteral(value.getType()));
    }

    private RelNode finish(RelNode joined, List<RexNode> columns) {
        return Nodes.projectAs(joined, Nodes.concat(Rexes.refs(lateral.getInput()), columns), lateral.getRowType());
    }
}
