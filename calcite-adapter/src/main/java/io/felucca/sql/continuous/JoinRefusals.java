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

    /** The first stream that the query reads. */
    private final String outerStream;

    private JoinRefusals(BiRel join, String outerStream, Landmarks landmarks) {
        this.outerStream = outerStream;
        this.join = join;
        boolean ofSubquery = join instanceof SubqueryJoin || Domain.isIn(join);
        position = ofSubquery ? landmarks.calls().getOrDefault(Landmarks.SUBQUERY, landmarks.join()) : landmarks.join();
    }

    static void check(RelNode answer, Landmarks landmarks) {
        for (BiRel join : StreamProperties.find(answer, BiRel.class)) {
            if (join instanceof Join || join instanceof SubqueryJoin) {
                new JoinRefusals(join, streamOf(answer), landmarks).check();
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
                throw forEver("to tell which of a table's rows have no match, this join", input, "");
            }
        }
    }

    private FeluccaException forEver(String what, RelNode endless, String otherFix) {
        String stream = streamOf(endless);
        return position.error(
                SqlState.BAD_SQL,
                what + " would keep every row of " + stream + " forever. Give it a window, as in " + stream
                        + " [RANGE 1 MINUTE]" + otherFix + ".");
    }

    private FeluccaException subqueryWithoutWindow(RelNode endless) {
        return forEver("this subquery", endless, ", or bound the times in the subquery: " + timeBound());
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
        boolean inSubquery = Domain.isIn(join) && !join.getInputs().stream().allMatch(StreamProperties::readsStream);
        String left = inSubquery ? outerStream : streamOf(join.getLeft());
        return streamOf(inSubquery ? join : join.getRight()) + ".ROWTIME BETWEEN " + left + ".ROWTIME AND " + left
                + ".ROWTIME + INTERVAL '1' MINUTE";
    }

    private static String streamOf(RelNode rel) {
        return StreamProperties.find(rel, StreamScan.class).stream()
                .map(scan -> scan.stream().name())
                .findFirst()
                .orElse("");
    }
}
