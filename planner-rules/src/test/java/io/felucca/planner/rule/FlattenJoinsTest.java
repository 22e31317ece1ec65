package io.felucca.planner.rule;

import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.junit.jupiter.api.Test;

class FlattenJoinsTest extends Plans {
    private static boolean adds(RexNode expression) {
        return RexUtil.findOperatorCall(SqlStdOperatorTable.PLUS, expression) != null;
    }

    private void threeWays() {
        stream("a");
        stream("b")
                .join(
                        JoinRelType.INNER,
                        builder.equals(left(0), right(0)),
                        builder.lessThan(plusOne(left(1)), right(1)));
        stream("c").join(JoinRelType.INNER, builder.equals(left(2), right(0)), builder.lessThan(left(1), right(1)));
    }

    @Test
    void keysAreChainedAndWhatCanFailGoesAbove() {
        threeWays();
        assertRewrites(new FlattenJoins(each -> !adds(each), each -> false), """
                Join([AND(=($2, $4), <($1, $5))], [inner])
                  Join([AND(=($0, $2), <(+($1, 1), $3))], [inner])
                    a
                    b
                  c
                """, """
                Project(k=[$0], v=[$1], k0=[$2], v0=[$3], k1=[$4], v1=[$5])
                  Filter([<(+($1, 1), $3)])
                    MultiwayJoin(keys=[[[0, 2, 4]]], checks=[[<($1, $5)]])
                      a
                      b
                      c
                """);
    }

    @Test
    void aLowerJoinWithACostlyConditionKeepsItsResults() {
        threeWays();
        assertLeavesAlone(new FlattenJoins(each -> !adds(each), FlattenJoinsTest::adds));
    }
}
