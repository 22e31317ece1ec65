package io.felucca.planner.rule;

import io.felucca.planner.rel.Domain;
import io.felucca.planner.rel.SubqueryJoin;
import io.felucca.planner.rel.WindowSpec;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.junit.jupiter.api.Test;

class SubqueryRulesTest extends Plans {
    /** Joins the two trees on the builder by their first columns. */
    private void subquery(SubqueryJoin.Kind kind, Integer... domain) {
        RexNode condition = builder.equals(left(0), right(0));
        RelNode right = builder.build();
        builder.push(new SubqueryJoin(builder.build(), right, kind, List.of(condition), List.of(domain), false));
    }

    private void domain() {
        RelNode like = table().build();
        builder.push(new Domain(like.getCluster(), like.getRowType(), Map.of()));
    }

    private void sameTime(JoinRelType type) {
        builder.join(type, builder.equals(left(1), right(1)));
    }

    @Test
    void aStreamWithNoWindowLooksUpASubqueryOnTables() {
        stream("s");
        table();
        subquery(SubqueryJoin.Kind.ANTI);
        assertRewrites(new SubqueryToLookup(false), """
                SubqueryJoin([ANTI], conditions=[[=($0, $2)]])
                  s
                  table
                """, """
                SubqueryJoin([ANTI], conditions=[[=($0, $2)]], lookup=[true])
                  s
                  table
                """);
    }

    @Test
    void aWindowReactsToItsSubquery() {
        stream("s", new WindowSpec.Rows(5));
        table();
        subquery(SubqueryJoin.Kind.SEMI);
        assertLeavesAlone(new SubqueryToLookup(false));
    }

    @Test
    void outerValuesAreNoTable() {
        stream("s", new WindowSpec.Now());
        domain();
        sameTime(JoinRelType.INNER);
        assertLeavesAlone(new JoinToLookup(false));
    }

    @Test
    void leadingConditionsOnOuterRowsGoBeforeTheSubquery() {
        stream("s");
        table();
        subquery(SubqueryJoin.Kind.SINGLE);
        builder.push(Rexes.filter(builder.peek(), List.of(above(0, 1), above(2, 2), above(1, 3))));
        assertRewrites(new FilterBelowSubquery(any -> true), """
                Filter([AND(>($0, 1), >($2, 2), >($1, 3))])
                  SubqueryJoin([SINGLE], conditions=[[=($0, $2)]])
                    s
                    table
                """, """
                Filter([AND(>($2, 2), >($1, 3))])
                  SubqueryJoin([SINGLE], conditions=[[=($0, $2)]])
                    Filter([>($0, 1)])
                      s
                    table
                """);
    }

    @Test
    void aSubquerysTablesWaitForTheBoundaryButItsOuterValuesDoNot() {
        stream("s", new WindowSpec.Periodic(10, 10));
        table();
        domain();
        sameTime(JoinRelType.INNER);
        subquery(SubqueryJoin.Kind.SEMI, 0, 1);
        assertRewrites(new SubqueryTablesAsOfBoundary(), """
                SubqueryJoin([SEMI], conditions=[[=($0, $2)]], domain=[[0, 1]])
                  Window([Periodic[range=10, slide=10]])
                    s
                  Join([=($1, $3)], [inner])
                    table
                    Domain
                """, """
                SubqueryJoin([SEMI], conditions=[[=($0, $2)]], domain=[[0, 1]])
                  Window([Periodic[range=10, slide=10]])
                    s
                  Join([=($1, $3)], [inner])
                    AsOfBoundary(windows=[[Periodic[range=10, slide=10]]])
                      table
                    Domain
                """);
    }

    @Test
    void aSubqueryLearnsWhichOuterValuesAreTimes() {
        stream("a");
        stream("b");
        domain();
        sameTime(JoinRelType.INNER);
        subquery(SubqueryJoin.Kind.SEMI, 0, 1);
        assertRewrites(new TimesIntoDomain(), """
                SubqueryJoin([SEMI], conditions=[[=($0, $2)]], domain=[[0, 1]])
                  a
                  Join([=($1, $3)], [inner])
                    b
                    Domain
                """, """
                SubqueryJoin([SEMI], conditions=[[=($0, $2)]], domain=[[0, 1]])
                  a
                  Join([=($1, $3)], [inner])
                    b
                    Domain(delays=[{1=0}])
                """);
    }

    @Test
    void aTableAsksOnlyForAStreamsDistinctValues() {
        table();
        stream("s");
        subquery(SubqueryJoin.Kind.ANTI);
        assertRewrites(new DistinctEndlessSubquery(), """
                SubqueryJoin([ANTI], conditions=[[=($0, $2)]])
                  table
                  s
                """, """
                SubqueryJoin([ANTI], conditions=[[=($0, $2)]])
                  table
                  ImpliedAggregate(group=[{0, 1}])
                    s
                """);
    }

    @Test
    void anOuterJoinWithATimeBoundForgetsItsRows() {
        stream("a");
        stream("b");
        sameTime(JoinRelType.FULL);
        assertRewrites(new JoinToInterval(), """
                Join([=($1, $3)], [full])
                  a
                  b
                """, """
                IntervalJoin([=($1, $3)], [full])
                  a
                  b
                """);
    }

    @Test
    void oneBoundIsNotEnoughForTwoStreams() {
        stream("a");
        stream("b").join(JoinRelType.LEFT, builder.lessThan(left(1), right(1)));
        assertLeavesAlone(new JoinToInterval());
    }

    @Test
    void aLookupGoesBeforeAJoinThatTakesRowsBack() {
        stream("a");
        stream("b");
        subquery(SubqueryJoin.Kind.ANTI);
        table();
        subquery(SubqueryJoin.Kind.SEMI);
        assertRewrites(new LookupBelowRevisions(), """
                SubqueryJoin([SEMI], conditions=[[=($0, $2)]])
                  SubqueryJoin([ANTI], conditions=[[=($0, $2)]])
                    a
                    b
                  table
                """, """
                SubqueryJoin([ANTI], conditions=[[=($0, $2)]])
                  SubqueryJoin([SEMI], conditions=[[=($0, $2)]])
                    a
                    table
                  b
                """);
    }
}
