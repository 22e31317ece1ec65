package io.felucca.planner.rule;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.planner.rel.WindowTable;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelBuilder;
import org.junit.jupiter.api.Test;

/** The rewrites for reports' bounds and for TUMBLE, HOP and SESSION. */
class WindowRulesTest extends Plans {
    private static final WindowSpec.Periodic TUMBLING = new WindowSpec.Periodic(10, 10);

    @Test
    void boundsInsideAnAnswerBecomeColumns() {
        StreamWindow sessions =
                (StreamWindow) stream("s", new WindowSpec.Session(List.of(), 5)).build();
        builder.push(sessions.asLeading())
                .project(builder.alias(builder.call(ClockFunctions.WINDOW_START), "a"), builder.field(1));
        assertRewrites(new BoundsAsColumns(), """
                Project(a=[WINDOW_START()], v=[$1])
                  Window([Session[keys=[], gap=5]])
                    s
                """, """
                Project(a=[$2], v=[$1])
                  ReportBounds(ofReports=[false])
                    Window([Session[keys=[], gap=5]])
                      s
                """);
    }

    @Test
    void aWindowThatDoesNotLeadHasNoBoundsToGive() {
        stream("s", TUMBLING).project(builder.call(ClockFunctions.WINDOW_START));
        assertLeavesAlone(new BoundsAsColumns());
    }

    @Test
    void aConditionOnThePartitionGoesBelowARowWindow() {
        stream("s", new WindowSpec.PartitionedRows(List.of(0), 3)).filter(above(0, 1), above(1, 2), above(0, 3));
        assertRewrites(new KeyFilterBelowWindow(condition -> true), """
                Filter([AND(>($0, 1), >($1, 2), >($0, 3))])
                  Window([PartitionedRows[keys=[0], count=3]])
                    s
                """, """
                Filter([AND(>($1, 2), >($0, 3))])
                  Window([PartitionedRows[keys=[0], count=3]])
                    Filter([>($0, 1)])
                      s
                """);
    }

    @Test
    void groupsOfOneWindowWaitForItToClose() {
        RelNode counts = windowTable(1, TUMBLING)
                .aggregate(builder.groupKey(3), builder.countStar("n"))
                .build();
        assertThat(text(Objects.requireNonNull(CloseWindowTables.ofWhole(counts))))
                .isEqualTo("""
                Project(window_end=[WINDOW_END()], n=[$1])
                  Aggregate(group=[{3}], n=[COUNT()])
                    Project(k=[$0], v=[$1], window_start=[null:TIMESTAMP(3)], window_end=[null:TIMESTAMP(3)])
                      Window([Periodic[range=10, slide=10]])
                        s
                """);
    }

    @Test
    void groupsThatSpanWindowsOrFollowAnotherTimeDoNotWait() {
        RelNode byKey = windowTable(1, TUMBLING)
                .aggregate(builder.groupKey(0), builder.countStar("n"))
                .build();
        RelNode otherTime = windowTable(0, TUMBLING)
                .aggregate(builder.groupKey(3), builder.countStar("n"))
                .build();
        RelNode acrossSessions = windowTable(1, new WindowSpec.Session(List.of(0), 5))
                .aggregate(builder.groupKey(2, 3), builder.countStar("n"))
                .build();
        assertThat(List.of(byKey, otherTime, acrossSessions)).allMatch(tree -> CloseWindowTables.ofWhole(tree) == null);
    }

    private RelBuilder windowTable(int time, WindowSpec.Reporting windows) {
        return builder.push(new WindowTable(stream("s").build(), time, windows));
    }
}
