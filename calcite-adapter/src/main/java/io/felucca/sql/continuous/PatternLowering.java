package io.felucca.sql.continuous;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.planner.rel.ArrivalOrder;
import io.felucca.planner.rel.PatternMatch;
import io.felucca.runtime.pattern.Recognition;
import io.felucca.runtime.pattern.StreamMatches;
import io.felucca.runtime.pattern.WindowMatches;
import io.felucca.sql.pattern.PatternText;
import io.felucca.sql.pattern.Recognitions;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;

/** {@code MATCH_RECOGNIZE}: followed row by row on a stream with no window, and on anything else matched again at each change. */
final class PatternLowering implements Lowering<PatternMatch> {
    @Override
    public Class<PatternMatch> type() {
        return PatternMatch.class;
    }

    @Override
    public int compile(PatternMatch match, Compilation compilation) {
        List<RelFieldCollation> order = match.spec().order();
        if (match.followsStream() && !order.isEmpty() && !ArrivalOrder.followsTime(match.getInput(), order.get(0))) {
            throw new FeluccaException(
                            SqlState.BAD_SQL,
                            "a pattern on a stream with no window takes rows in the order of their time, so its ORDER BY"
                                    + " must start with the stream's time column or ROWTIME, ascending. For another order,"
                                    + " give the stream a window.")
                    .at(match.place());
        }
        Recognition recognition = new Recognitions(match, expression -> expression, compilation::keep).recognition();
        return compilation.add(
                match.followsStream() ? new StreamMatches.Spec(recognition) : new WindowMatches.Spec(recognition),
                compilation.compile(match.getInput()));
    }

    @Override
    public Line explain(PatternMatch match, List<String> in) {
        PatternText text = new PatternText(match.spec(), in);
        return new Line(
                text.line() + (match.followsStream() ? "; as rows arrive" : "; afresh at each change"), text.columns());
    }
}
