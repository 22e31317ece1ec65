package io.felucca.planner.rule;

import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.junit.jupiter.api.Test;

class FilterRulesTest extends Plans {
    @Test
    void aPredicateWindowWithNoKeyIsAFilter() {
        WindowSpec spec = new WindowSpec.Predicate(
                stream("s").call(org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL, builder.field(1)), List.of());
        builder.push(new StreamWindow(builder.build(), spec));
        assertRewrites(new KeylessWindowToFilter(), """
                Window([Predicate[predicate=IS NULL($1), keys=[]]])
                  s
                """, """
                Window([Unbounded[]])
                  Filter([IS NULL($1)])
                    s
                """);
    }

    @Test
    void mergedFiltersKeepTheirOrder() {
        stream("s").filter(above(1, 0)).filter(above(0, 5));
        assertRewrites(new MergeFilters(), """
                Filter([>($0, 5)])
                  Filter([>($1, 0)])
                    s
                """, """
                Filter([AND(>($1, 0), >($0, 5))])
                  s
                """);
    }

    @Test
    void projectionsMergeIfOneOnlyPicks() {
        stream("s")
                .project(builder.field(0), builder.alias(plusOne(builder.field(1)), "w"))
                .project(builder.field(1));
        assertRewrites(new MergeProjects(), """
                Project(w=[$1])
                  Project(k=[$0], w=[+($1, 1)])
                    s
                """, """
                Project(w=[+($1, 1)])
                  s
                """);
    }

    @Test
    void projectionsStayApartIfAnExpressionWouldRunTwice() {
        stream("s").project(plusOne(builder.field(1))).project(builder.field(0), builder.field(0));
        assertLeavesAlone(new MergeProjects());
    }

    @Test
    void conditionsOnPlainColumnsGoBelowAProjection() {
        stream("s")
                .project(builder.field(0), builder.alias(plusOne(builder.field(1)), "w"))
                .filter(above(0, 1), above(1, 2));
        assertRewrites(new FilterBelowProject(), """
                Filter([AND(>($0, 1), >($1, 2))])
                  Project(k=[$0], w=[+($1, 1)])
                    s
                """, """
                Filter([>($1, 2)])
                  Project(k=[$0], w=[+($1, 1)])
                    Filter([>($0, 1)])
                      s
                """);
    }

    @Test
    void aFilterGoesBelowATimeWindow() {
        stream("s", new WindowSpec.Range(10)).filter(above(1, 1));
        assertRewrites(new CalculateBelowWindow(), """
                Filter([>($1, 1)])
                  Window([Range[millis=10]])
                    s
                """, """
                Window([Range[millis=10]])
                  Filter([>($1, 1)])
                    s
                """);
    }

    @Test
    void aRowWindowCountsRowsBeforeTheFilter() {
        stream("s", new WindowSpec.Rows(10)).filter(above(1, 1));
        assertLeavesAlone(new CalculateBelowWindow());
    }

    @Test
    void aFilterBecomesAnInnerJoinsCondition() {
        stream("s");
        table().join(JoinRelType.INNER).filter(builder.equals(builder.field(0), builder.field(2)));
        assertRewrites(new FilterIntoJoin(expression -> true), """
                Filter([=($0, $2)])
                  Join([true], [inner])
                    s
                    table
                """, """
                Join([=($0, $2)], [inner])
                  s
                  table
                """);
    }

    @Test
    void aFilterOnAPaddedSideStaysAboveAnOuterJoin() {
        stream("s");
        table().join(JoinRelType.LEFT, builder.equals(left(0), right(0))).filter(above(1, 1), above(3, 2));
        assertRewrites(new FilterIntoJoin(expression -> true), """
                Filter([AND(>($1, 1), >($3, 2))])
                  Join([=($0, $2)], [left])
                    s
                    table
                """, """
                Filter([>($3, 2)])
                  Join([=($0, $2)], [left])
                    Filter([>($1, 1)])
                      s
                    table
                """);
    }

    @Test
    void anOuterJoinsConditionFiltersOnlyItsPaddedSide() {
        stream("s");
        table().join(JoinRelType.LEFT, above(left(1), 1), above(right(1), 2));
        assertRewrites(new ConditionIntoInputs(expression -> true), """
                Join([AND(>($1, 1), >($3, 2))], [left])
                  s
                  table
                """, """
                Join([>($1, 1)], [left])
                  s
                  Filter([>($1, 2)])
                    table
                """);
    }
}
