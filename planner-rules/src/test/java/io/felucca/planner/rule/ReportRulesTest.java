package io.felucca.planner.rule;

import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.rel.Report;
import io.felucca.planner.rel.WindowSpec;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportRulesTest extends Plans {
    @Test
    void onlyEnteringRowsAreFiltered() {
        stream("s", new WindowSpec.Rows(5)).filter(above(1, 1));
        report(Report.Kind.ENTERING);
        assertRewrites(new ReportBelowCalculation(), """
                Report([ENTERING])
                  Filter([>($1, 1)])
                    Window([Rows[count=5]])
                      s
                """, """
                Filter([>($1, 1)])
                  Report([ENTERING])
                    Window([Rows[count=5]])
                      s
                """);
    }

    @Test
    void aRowWindowWhoseDeletesNobodyReadsIsDropped() {
        stream("s", new WindowSpec.Rows(5));
        report(Report.Kind.ENTERING);
        assertRewrites(new DropUnreadWindow(), """
                Report([ENTERING])
                  Window([Rows[count=5]])
                    s
                """, "s\n");
    }

    private void countByKey(WindowSpec.Periodic window) {
        stream("s", window).filter(above(1, 1)).aggregate(builder.groupKey(0), builder.count(false, "n"));
        report(Report.Kind.AT_BOUNDARIES);
    }

    @Test
    void aPeriodicAggregateUsesPanes() {
        countByKey(new WindowSpec.Periodic(20, 10));
        assertRewrites(new AggregateInPanes(), """
                Report([AT_BOUNDARIES])
                  Aggregate(group=[{0}], n=[COUNT()])
                    Filter([>($1, 1)])
                      Window([Periodic[range=20, slide=10]])
                        s
                """, """
                PaneAggregate([Periodic[range=20, slide=10]], [>($1, 1)], projects=[[$0, $1]], group=[{0}], calls=[[COUNT()]])
                  s
                """);
    }

    @Test
    void groupedPanesTakeFilteredRows() {
        countByKey(new WindowSpec.Periodic(20, 10));
        builder.push(Rewrites.run(builder.build(), List.of(new AggregateInPanes())));
        assertRewrites(new FilterBelowPanes(), """
                PaneAggregate([Periodic[range=20, slide=10]], [>($1, 1)], projects=[[$0, $1]], group=[{0}], calls=[[COUNT()]])
                  s
                """, """
                PaneAggregate([Periodic[range=20, slide=10]], projects=[[$0, $1]], group=[{0}], calls=[[COUNT()]])
                  Filter([>($1, 1)])
                    s
                """);
    }

    @Test
    void aWindowOfVeryManyPanesKeepsItsRows() {
        countByKey(new WindowSpec.Periodic(3_600_000, 1000));
        assertLeavesAlone(new AggregateInPanes());
    }

    @Test
    void aBoundIsAConstantToGroupBy() {
        stream("s", new WindowSpec.Periodic(20, 10))
                .project(builder.alias(builder.call(ClockFunctions.WINDOW_END), "e"), builder.field(0))
                .aggregate(builder.groupKey(0, 1), builder.count(false, "n"));
        assertRewrites(new BoundsOutOfGrouping(), """
                Aggregate(group=[{0, 1}], n=[COUNT()])
                  Project(e=[WINDOW_END()], k=[$0])
                    Window([Periodic[range=20, slide=10]])
                      s
                """, """
                Project(e=[WINDOW_END()], k=[$1], n=[$2])
                  Aggregate(group=[{0, 1}], n=[COUNT()])
                    Project(e=[null:TIMESTAMP(3)], k=[$0])
                      Window([Periodic[range=20, slide=10]])
                        s
                """);
    }

    @Test
    void aReportsBoundsComeFromTheClock() {
        stream("s", new WindowSpec.Periodic(20, 10));
        report(Report.Kind.AT_BOUNDARIES)
                .project(
                        builder.alias(builder.call(ClockFunctions.WINDOW_START), "a"),
                        builder.alias(builder.call(ClockFunctions.WINDOW_END), "b"));
        assertRewrites(new BoundsFromClock(List.of(new WindowSpec.Periodic(20, 10))), """
                Project(a=[WINDOW_START()], b=[WINDOW_END()])
                  Report([AT_BOUNDARIES])
                    Window([Periodic[range=20, slide=10]])
                      s
                """, """
                Project(a=[+(NOW(), -20:INTERVAL DAY TO SECOND)], b=[NOW()])
                  Report([AT_BOUNDARIES])
                    Window([Periodic[range=20, slide=10]])
                      s
                """);
    }
}
