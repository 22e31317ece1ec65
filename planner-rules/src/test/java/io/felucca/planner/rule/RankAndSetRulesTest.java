package io.felucca.planner.rule;

import io.felucca.planner.rel.Over;
import io.felucca.planner.rel.Report;
import io.felucca.planner.rel.TopK;
import io.felucca.planner.rel.WindowSpec;
import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.junit.jupiter.api.Test;

class RankAndSetRulesTest extends Plans {
    private RexNode over(SqlAggFunction function, RexNode key) {
        return builder.aggregateCall(function)
                .over()
                .partitionBy(builder.field(0))
                .orderBy(key)
                .toRex();
    }

    /** Pushes a stream's columns and a rank of them. */
    private void ranked(SqlAggFunction function) {
        stream("s");
        RexOver call = (RexOver) over(function, builder.field(1));
        builder.push(new Over(builder.build(), List.of(call)));
    }

    @Test
    void aSortWithALimitIsATopK() {
        stream("s").sortLimit(1, 3, builder.field(1));
        assertRewrites(new SortToTopK(), """
                Sort(sort0=[$1], dir0=[ASC], offset=[1], fetch=[3])
                  s
                """, """
                TopK(order=[[1]], rank=[ROW_NUMBER], offset=[1], fetch=[3])
                  s
                """);
    }

    @Test
    void aSortWithNoLimitGoes() {
        stream("s").sort(1).filter(above(0, 1));
        assertRewrites(new SortToTopK(), """
                Filter([>($0, 1)])
                  Sort(sort0=[$1], dir0=[ASC])
                    s
                """, """
                Filter([>($0, 1)])
                  s
                """);
    }

    @Test
    void overGetsANodeOfItsOwn() {
        stream("s").project(plusOne(over(SqlStdOperatorTable.RANK, plusOne(builder.field(1)))));
        assertRewrites(new ExtractOver(), """
                Project($f0=[+(RANK() OVER (PARTITION BY $0 ORDER BY +($1, 1)), 1)])
                  s
                """, """
                Project($f0=[+($3, 1)])
                  Over(calls=[[RANK() OVER (PARTITION BY $0 ORDER BY $2)]])
                    Project(k=[$0], v=[$1], $f2=[+($1, 1)])
                      s
                """);
    }

    @Test
    void qualifyIsTestedBelowTheProjection() {
        ranked(SqlStdOperatorTable.RANK);
        builder.project(builder.field(0), above(2, 1)).filter(builder.field(1));
        assertRewrites(new QualifyBelowProject(expression -> true), """
                Filter([$1])
                  Project(k=[$0], $f1=[>($2, 1)])
                    Over(calls=[[RANK() OVER (PARTITION BY $0 ORDER BY $1)]])
                      s
                """, """
                Project(k=[$0], $f1=[>($2, 1)])
                  Filter([>($2, 1)])
                    Over(calls=[[RANK() OVER (PARTITION BY $0 ORDER BY $1)]])
                      s
                """);
    }

    @Test
    void aBoundOnARankIsATopK() {
        ranked(SqlStdOperatorTable.RANK);
        builder.filter(above(1, 0), builder.lessThan(builder.field(2), builder.literal(3)));
        assertRewrites(new RankFilterToTopK(), """
                Filter([AND(>($1, 0), <($2, 3))])
                  Over(calls=[[RANK() OVER (PARTITION BY $0 ORDER BY $1)]])
                    s
                """, """
                Filter([>($1, 0)])
                  TopK(partition=[[0]], order=[[1]], rank=[RANK], fetch=[2:BIGINT], numbered=[true])
                    s
                """);
    }

    @Test
    void aLowerBoundOnARankIsNoTopK() {
        ranked(SqlStdOperatorTable.ROW_NUMBER);
        builder.filter(above(2, 3));
        assertLeavesAlone(new RankFilterToTopK());
    }

    @Test
    void aUnionIsTheDistinctRowsOfAll() {
        stream("a");
        stream("b").union(false);
        assertRewrites(new UnionToDistinct(), """
                Union(all=[false])
                  a
                  b
                """, """
                Aggregate(group=[{0, 1}])
                  Union(all=[true])
                    a
                    b
                """);
    }

    @Test
    void theInputsOfASetOperationGetItsTypes() {
        stream("a");
        stream("b")
                .project(builder.field(0), builder.cast(builder.field(1), SqlTypeName.DOUBLE))
                .intersect(true);
        assertRewrites(new CastSetInputs(), """
                Intersect(all=[true])
                  a
                  Project(k=[$0], v=[CAST($1):DOUBLE NOT NULL])
                    b
                """, """
                Intersect(all=[true])
                  Project(k=[$0], v=[CAST($1):DOUBLE NOT NULL])
                    a
                  Project(k=[$0], v=[CAST($1):DOUBLE NOT NULL])
                    b
                """);
    }

    @Test
    void aFilterGoesIntoEachBranch() {
        stream("a");
        stream("b").union(true).filter(above(1, 1));
        assertRewrites(new FilterBelowUnion(), """
                Filter([>($1, 1)])
                  Union(all=[true])
                    a
                    b
                """, """
                Union(all=[true])
                  Filter([>($1, 1)])
                    a
                  Filter([>($1, 1)])
                    b
                """);
    }

    @Test
    void eachBranchLooksTablesUpByItself() {
        stream("a");
        stream("b").union(true);
        table().join(JoinRelType.LEFT, builder.equals(left(0), right(0)));
        assertRewrites(new LookupBelowUnion(), """
                Join([=($0, $2)], [left])
                  Union(all=[true])
                    a
                    b
                  table
                """, """
                Union(all=[true])
                  Join([=($0, $2)], [left])
                    a
                    table
                  Join([=($0, $2)], [left])
                    b
                    table
                """);
    }

    @Test
    void aJoinThatKeepsTheTablesRowsStaysAboveTheUnion() {
        stream("a");
        stream("b").union(true);
        table().join(JoinRelType.RIGHT, builder.equals(left(0), right(0)));
        assertLeavesAlone(new LookupBelowUnion());
    }

    @Test
    void aTableBesideAPeriodicWindowIsSeenAtBoundaries() {
        WindowSpec.Periodic window = new WindowSpec.Periodic(10, 10);
        stream("s", window);
        table().minus(false);
        assertRewrites(new SetTablesAsOfBoundary(), """
                Minus(all=[false])
                  Window([%s])
                    s
                  table
                """.formatted(window), """
                Minus(all=[false])
                  Window([%s])
                    s
                  AsOfBoundary(windows=[[%<s]])
                    table
                """.formatted(window));
    }

    @Test
    void theGroupsOfEachReportAreRankedAfresh() {
        stream("s").aggregate(builder.groupKey(0));
        builder.push(new TopK(
                builder.build(),
                new TopK.Spec(List.of(), RelCollations.of(0), SqlKind.RANK, null, null, false, false)));
        report(Report.Kind.AT_BOUNDARIES);
        assertRewrites(new ReportBelowRanking(), """
                Report([AT_BOUNDARIES])
                  TopK(order=[[0]], rank=[RANK])
                    Aggregate(group=[{0}])
                      s
                """, """
                TopK(order=[[0]], rank=[RANK], perReport=[true])
                  Report([AT_BOUNDARIES])
                    Aggregate(group=[{0}])
                      s
                """);
    }
}
