package io.felucca.planner.rule;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.planner.rel.WindowSpec;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.junit.jupiter.api.Test;

class JoinRulesTest extends Plans {
    private void joinOnKey(JoinRelType type) {
        builder.join(type, builder.equals(left(0), right(0)));
    }

    @Test
    void aJoinOfNowToATableIsALookup() {
        stream("s", new WindowSpec.Now());
        table();
        joinOnKey(JoinRelType.INNER);
        assertRewrites(new JoinToLookup(false), """
                Join([=($0, $2)], [inner])
                  Window([Now[]])
                    s
                  table
                """, """
                LookupJoin([=($0, $2)], [inner])
                  s
                  table
                """);
    }

    @Test
    void aLookupPutsItsStreamFirstAndKeepsNowForAJoinOfStreams() {
        table();
        stream("s", new WindowSpec.Now());
        joinOnKey(JoinRelType.RIGHT);
        assertRewrites(new JoinToLookup(true), """
                Join([=($0, $2)], [right])
                  table
                  Window([Now[]])
                    s
                """, """
                Window([Now[]])
                  Project(k0=[$2], v0=[$3], k=[$0], v=[$1])
                    LookupJoin([=($2, $0)], [left])
                      s
                      table
                """);
    }

    @Test
    void anyOtherWindowReactsToTheTable() {
        stream("s", new WindowSpec.Unbounded());
        table();
        joinOnKey(JoinRelType.INNER);
        assertLeavesAlone(new JoinToLookup(false));
    }

    @Test
    void aPeriodicWindowSeesTablesAsOfItsBoundary() {
        stream("s", new WindowSpec.Periodic(20, 10));
        table();
        joinOnKey(JoinRelType.INNER);
        assertRewrites(new TablesAsOfBoundary(), """
                Join([=($0, $2)], [inner])
                  Window([Periodic[range=20, slide=10]])
                    s
                  table
                """, """
                Join([=($0, $2)], [inner])
                  Window([Periodic[range=20, slide=10]])
                    s
                  AsOfBoundary(windows=[[Periodic[range=20, slide=10]]])
                    table
                """);
    }

    @Test
    void keysAreComputedInTheInputs() {
        stream("s");
        table().join(JoinRelType.INNER, builder.equals(plusOne(left(0)), right(1)));
        assertRewrites(new ComputeJoinKeys(), """
                Join([=(+($0, 1), $3)], [inner])
                  s
                  table
                """, """
                Project(k=[$0], v=[$1], k0=[$3], v0=[$4])
                  Join([=($2, $5)], [inner])
                    Project(k=[$0], v=[$1], key=[+($0, 1)])
                      s
                    Project(k=[$0], v=[$1], key=[$1])
                      table
                """);
    }

    @Test
    void inputsWithAKeyInCommonJoinFirst() {
        stream("a");
        stream("b").join(JoinRelType.INNER);
        stream("c").join(JoinRelType.INNER, builder.equals(left(0), right(0)), builder.equals(left(3), right(1)));
        assertRewrites(new AvoidCrossJoin(), """
                Join([AND(=($0, $4), =($3, $5))], [inner])
                  Join([true], [inner])
                    a
                    b
                  c
                """, """
                Project(k=[$0], v=[$1], k1=[$4], v1=[$5], k0=[$2], v0=[$3])
                  Filter([AND(=($0, $2), =($5, $3))])
                    Join([true], [inner])
                      Join([true], [inner])
                        a
                        c
                      b
                """);
    }

    @Test
    void windowsAndJoinsHoldOnlyTheColumnsThatAreRead() {
        stream("s", new WindowSpec.Rows(5));
        table();
        joinOnKey(JoinRelType.INNER);
        RelNode tree = builder.project(builder.field(3)).build();
        assertThat(text(tree)).isEqualTo("""
                Project(v=[$3])
                  Join([=($0, $2)], [inner])
                    Window([Rows[count=5]])
                      s
                    table
                """);
        assertThat(text(ColumnPruning.apply(tree))).isEqualTo("""
                Project(v=[$0])
                  Project(v=[$2])
                    Join([=($0, $1)], [inner])
                      Window([Rows[count=5]])
                        Project(k=[$0])
                          s
                      table
                """);
    }

    @Test
    void aBoundOnTheTimesStandsForWindows() {
        stream("a");
        stream("b")
                .join(
                        JoinRelType.INNER,
                        builder.greaterThanOrEqual(right(1), left(1)),
                        builder.lessThanOrEqual(right(1), plusOne(left(1))));
        assertRewrites(new BoundJoinByTime(), """
                Join([AND(>=($3, $1), <=($3, +($1, 1)))], [inner])
                  a
                  b
                """, """
                Report([ENTERING])
                  Join([AND(>=($3, $1), <=($3, +($1, 1)))], [inner])
                    Window([Range[millis=2]])
                      a
                    Window([Range[millis=1]])
                      b
                """);
    }

    @Test
    void aBoundOnOneSideIsNotEnough() {
        stream("a");
        stream("b").join(JoinRelType.INNER, builder.greaterThanOrEqual(right(1), left(1)));
        assertLeavesAlone(new BoundJoinByTime());
    }
}
