package io.felucca.planner.rule;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.planner.clock.ClockPredicates;
import io.felucca.planner.clock.IdleKeysLeave;
import io.felucca.planner.clock.PredicateWindowParts;
import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.rel.WindowSpec;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.junit.jupiter.api.Test;

class ClockRulesTest extends Plans {
    private RexNode afterNow(RexNode time) {
        return builder.greaterThan(time, builder.call(ClockFunctions.NOW));
    }

    private String timed() {
        return text(ClockPredicates.apply(builder.build(), (predicate, rel) -> {}));
    }

    @Test
    void onlyTheConjunctsWithTheClockAreTimed() {
        stream("s").filter(afterNow(builder.field(1)), above(0, 1));
        assertThat(timed()).isEqualTo("""
                ClockTest([>($1, NOW())])
                  Filter([>($0, 1)])
                    s
                """);
    }

    @Test
    void aPredicateInASelectListBecomesAColumn() {
        stream("s").project(afterNow(builder.field(1)));
        assertThat(timed()).isEqualTo("""
                Project($f0=[$2])
                  ClockTest([>($1, NOW())], marks=[true])
                    s
                """);
    }

    @Test
    void whatALookupFoundIsJudgedOnceAndWhatAWindowJoinsIsNot() {
        stream("s");
        table().join(JoinRelType.INNER, afterNow(right(1)));
        assertThat(timed()).startsWith("Filter([>($3, NOW())])");
        stream("s", new WindowSpec.Rows(2));
        table().join(JoinRelType.INNER, afterNow(right(1)));
        assertThat(timed()).startsWith("ClockTest([>($3, NOW())])");
    }

    @Test
    void anOuterJoinReadsTheClockThroughAColumnOfOneSide() {
        stream("s", new WindowSpec.Rows(2));
        table().join(JoinRelType.LEFT, afterNow(left(1)));
        assertThat(timed()).contains("Join([$2], [left])", "ClockTest([>($1, NOW())], marks=[true])");
    }

    @Test
    void aKeyedWindowDecidesItsClockAndAHoldStandsAbove() {
        RexNode predicate = afterNow(stream("s").field(1));
        RelNode window =
                new PredicateWindowParts(predicate, Set.of(), List.of(0), 10).over(builder.build(), each -> true);
        assertThat(text(window))
                .startsWith("Hold(keys=[[0]], millis=[10])\n  Window([Predicate[predicate=>($1, NOW())");
    }

    @Test
    void onlyTheKeysOfUnboundedInputExpire() {
        RelNode unbounded =
                stream("s").aggregate(builder.groupKey(0), builder.count()).build();
        assertThat(text(IdleKeysLeave.apply(unbounded, 5))).startsWith("Expiry(millis=[5])\n  Aggregate");
        RelNode bounded = stream("s", new WindowSpec.Rows(2))
                .aggregate(builder.groupKey(0), builder.count())
                .build();
        assertThat(IdleKeysLeave.apply(bounded, 5)).isSameAs(bounded);
    }
}
