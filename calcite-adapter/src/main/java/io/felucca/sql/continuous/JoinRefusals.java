package io.felucca.sql.continuous;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.planner.rel.Domain;
import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamScan;
import io.felucca.planner.rel.SubqueryJoin;
import io.felucca.planner.rule.TimeBounds;
import io.felucca.sql.analyze.Landmarks;
import io.felucca.sql.codegen.Expressions;
import io.felucca.sql.parse.Position;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;

/** Refuses the joins and subqueries that would keep a stream's rows for ever, once lookups have been found. */
final class JoinRefusals {
    private final BiRel join;
    private final Position position;

    private JoinRefusals(BiRel join, Landmarks landmarks) {
        this.join = join;
        boolean ofSubquery = join instanceof SubqueryJoin || Domain.isIn(join);
        position = ofSubquery ? landmarks.calls().getOrDefault(Landmarks.SUBQUERY, landmarks.join()) : landmarks.join();
    }

    static void check(RelNode answer, Landmarks landmarks) {
        for (BiRel join : StreamProperties.find(answer, BiRel.class)) {
            if (join instanceof Join || join instanceof SubqueryJoin) {
                new JoinRefusals(join, landmarks).check();
            }
        }
    }

    private void check() {
        if (!StreamProperties.expressions(join).stream().allMatch(Expressions::isDeterministic)) {
            throw Refusals.unsupported(position, "a changing function, such as RAND(), in an outer join's condition");
        }
        TimeBounds bounds = new TimeBounds(join);
        for (int side = 0; side < 2 && !JoinProperties.isLookup(join); side++) {
            RelNode input = join.getInput(side);
            RelNode other = join.getInput(1 - side);
            if (!JoinProperties.isEndless(input) || bounds.reach(side).isPresent()) {
                continue;
            }
            if (Domain.isIn(other)) {
                throw subqueryWithoutWindow(input);
            } else if (StreamProperties.readsStream(other)) {
                throw join instanceof SubqueryJoin ? subqueryWithoutWindow(input) : joinWithoutWindow(input, other);
            } else if (join instanceof Join && StreamProperties.hasNoWindow(input)) {
                throw tableWithoutMatch(input);
            }
        }
    }

    private FeluccaException tableWithoutMatch(RelNode endless) {
        String stream = streamOf(endless);
        return position.error(
                SqlState.BAD_SQL,
                "to tell which of a table's rows have no match, this join would keep every row of " + stream
                        + " forever. Give it a window, as in " + stream + " [RANGE 1 MINUTE].");
    }

    private FeluccaException subqueryWithoutWindow(RelNode endless) {
        String stream = streamOf(endless);
        boolean outer = join instanceof SubqueryJoin && endless.equals(join.getLeft());
        return position.error(
                SqlState.BAD_SQL,
                "this subquery would keep every row of " + stream + " forever, since " + stream + " has no window "
                        + (outer ? "in the outer query" : "in it") + ". Give it a window, as in " + stream
                        + " [RANGE 1 MINUTE]"
                        + (outer ? " (or " + stream + " [NOW] with ISTREAM, to judge each row as it arrives)" : "")
                        + ", or bound the times in the subquery: b.ROWTIME BETWEEN a.ROWTIME - INTERVAL '1' MINUTE AND"
                        + " a.ROWTIME, where a is the outer stream and b the inner.");
    }

    private FeluccaException joinWithoutWindow(RelNode endless, RelNode other) {
        return position.error(
                SqlState.BAD_SQL,
                "joining streams " + streamOf(join.getLeft()) + " and " + streamOf(join.getRight()) + " with no window"
                        + (JoinProperties.isEndless(other) ? "" : " on " + streamOf(endless))
                        + " would keep every row forever. Give each a window, as in " + streamOf(endless)
                        + " [RANGE 1 MINUTE], or bound the times: " + timeBound() + ".");
    }

    private String timeBound() {
        String left = streamOf(join.getLeft());
        return streamOf(join.getRight()) + ".ROWTIME BETWEEN " + left + ".ROWTIME AND " + left
                + ".ROWTIME + INTERVAL '1' MINUTE";
    }

    private static String streamOf(RelNode rel) {
        return StreamProperties.find(rel, StreamScan.class).get(0).stream().name();
    }
}
