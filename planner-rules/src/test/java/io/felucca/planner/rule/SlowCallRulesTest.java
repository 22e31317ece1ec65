package io.felucca.planner.rule;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Type;
import io.felucca.planner.function.PluginFunction;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.spi.Environment;
import io.felucca.spi.ScalarFunction;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.junit.jupiter.api.Test;

class SlowCallRulesTest extends Plans {
    private record Detect(String name, List<Type> parameters, Type result, double cost) implements ScalarFunction {
        @Override
        public Object call(Object[] arguments, Environment environment) {
            return 0L;
        }
    }

    private RexNode detect(RexNode... operands) {
        Detect function = new Detect("DETECT", List.of(Type.INTEGER), Type.INTEGER, 1e7);
        return builder.call(new PluginFunction(function, ReturnTypes.INTEGER, OperandTypes.VARIADIC), operands);
    }

    @Test
    void aCheapConditionGoesBelowASlowColumnWhereverItStands() {
        stream("s").project(plusOne(builder.field(0)), detect(builder.field(1)));
        builder.filter(above(1, 5), above(0, 1));
        assertRewrites(new CheapConditionsFirst(RexUtil::isDeterministic), """
                Filter([AND(>($1, 5), >($0, 1))])
                  Project($f0=[+($0, 1)], $f1=[DETECT($1)])
                    s
                """, """
                Filter([>($1, 5)])
                  Project($f0=[+($0, 1)], $f1=[DETECT($1)])
                    Filter([>(+($0, 1), 1)])
                      s
                """);
    }

    @Test
    void cheapConditionsGetAFilterOfTheirOwn() {
        stream("s").filter(above(detect(builder.field(1)), 5), above(0, 1));
        assertRewrites(new SplitSlowFilter(), """
                Filter([AND(>(DETECT($1), 5), >($0, 1))])
                  s
                """, """
                Filter([>(DETECT($1), 5)])
                  Filter([>($0, 1)])
                    s
                """);
    }

    private void joinDetected(JoinRelType type) {
        stream("s").filter(above(detect(builder.field(1)), 5), above(0, 1));
        table().join(type, builder.equals(left(0), right(0)));
    }

    @Test
    void anInnerJoinOnColumnsGoesBeforeACostlyFilter() {
        joinDetected(JoinRelType.INNER);
        assertRewrites(new CostlyAboveJoin(RexUtil::isDeterministic), """
                Join([=($0, $2)], [inner])
                  Filter([AND(>(DETECT($1), 5), >($0, 1))])
                    s
                  table
                """, """
                Filter([>(DETECT($1), 5)])
                  Join([=($0, $2)], [inner])
                    Filter([>($0, 1)])
                      s
                    table
                """);
        joinDetected(JoinRelType.LEFT);
        assertLeavesAlone(new CostlyAboveJoin(RexUtil::isDeterministic));
    }

    @Test
    void aCostlyConditionOnPairsLeavesItsJoin() {
        stream("s");
        table().join(JoinRelType.INNER, above(detect(left(1), right(1)), 5), builder.equals(left(0), right(0)));
        assertRewrites(new CostlyOutOfJoin(), """
                Join([AND(>(DETECT($1, $3), 5), =($0, $2))], [inner])
                  s
                  table
                """, """
                Filter([>(DETECT($1, $3), 5)])
                  Join([=($0, $2)], [inner])
                    s
                    table
                """);
    }

    private void detectInWindow(long range) {
        stream("s", new WindowSpec.Periodic(range, 10)).filter(above(detect(builder.field(1)), 5), above(0, 1));
    }

    private String periodic() {
        return text(SlowCallsBelowPeriodicWindow.apply(builder.build(), RexUtil::isDeterministic));
    }

    @Test
    void slowCallsGoBelowAPeriodicWindowThatLeavesNoRowOut() {
        detectInWindow(10);
        assertThat(periodic()).isEqualTo("""
                Window([Periodic[range=10, slide=10]])
                  Filter([AND(>(DETECT($1), 5), >($0, 1))])
                    s
                """);
        detectInWindow(2);
        assertThat(periodic()).isEqualTo("""
                Filter([>(DETECT($1), 5)])
                  Window([Periodic[range=2, slide=10]])
                    Filter([>($0, 1)])
                      s
                """);
    }

    @Test
    void aWindowKeepsItsRowsIfACountOfNoneMustBeReported() {
        detectInWindow(10);
        builder.aggregate(builder.groupKey(), builder.count(false, "n"));
        String before = text(builder.peek());
        assertThat(periodic()).isEqualTo(before);
    }
}
