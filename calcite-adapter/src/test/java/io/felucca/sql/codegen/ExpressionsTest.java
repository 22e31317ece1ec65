package io.felucca.sql.codegen;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AND;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.CASE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.DIVIDE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.INITCAP;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.OR;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.PLUS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.RAND;
import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.function.PluginFunction;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Calculation;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.PairCondition;
import io.felucca.spi.Environment;
import io.felucca.spi.ScalarFunction;
import io.felucca.sql.types.Types;
import io.felucca.value.Texts;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.junit.jupiter.api.Test;

class ExpressionsTest {
    private static final List<Field> FIELDS = List.of(
            new Field("n", Type.INTEGER, true), new Field("x", Type.DOUBLE, false), new Field("s", Type.VARCHAR, true));
    private static final RelDataType ROW = Types.toCalcite(FIELDS);
    private static final Bindings BINDINGS = new Bindings(new Batch(new Column[0], 1), new TestEnvironment());

    private final RexBuilder rex = new RexBuilder(Types.factory());
    private final RexNode n = RexInputRef.of(0, ROW);
    private final RexNode x = RexInputRef.of(1, ROW);
    private final RexNode s = RexInputRef.of(2, ROW);
    private final List<Object> calls = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();

    @Test
    void filtersAndProjects() {
        RexNode condition = call(AND, call(GREATER_THAN, n, number(0)), call(LESS_THAN, x, number(3)));
        assertThat(run(condition, call(PLUS, n, x), s, call(INITCAP, s))).containsExactly("(2.5, 'ab', 'Ab')");
    }

    @Test
    void aRowThatFailsIsReportedAndDoesNotPass() {
        assertThat(run(null, call(DIVIDE, number(6), n))).containsExactly("(6)", "(NULL)", "(2)");
        assertThat(failures).containsExactly("2: 22012 division by zero: 6 / 0");
    }

    @Test
    void queriesThatDifferInConstantsShareAClass() {
        GeneratedCode<Calculation> first = compile(call(EQUALS, s, rex.makeLiteral("\"); first")), number(17));
        GeneratedCode<Calculation> second = compile(call(EQUALS, s, rex.makeLiteral("second")), number(18));
        assertThat(first.source()).doesNotContain("first", "17");
        assertThat(first.instantiate(BINDINGS)).hasSameClassAs(second.instantiate(BINDINGS));
    }

    @Test
    void aCostlyCallInTheFilterAndTheProjectionRunsOncePerRow() {
        RexNode score = call(counted(true), x);
        assertThat(run(call(GREATER_THAN, score, number(2)), score)).containsExactly("(2.5)", "(NaN)");
        assertThat(calls).containsExactly(1.5, 2.5, -1.0, Double.NaN);
    }

    @Test
    void aSimpleTestSparesACostlyOneWrittenBeforeIt() {
        RexNode costly = call(GREATER_THAN, call(counted(true), x), number(0));
        assertThat(run(call(AND, costly, call(EQUALS, n, number(1))), n)).containsExactly("(1)");
        assertThat(calls).containsExactly(1.5);
    }

    @Test
    void aCallWithConstantArgumentsRunsOnceAndOnlyIfReached() {
        RexNode load = call(counted(false), number(7));
        assertThat(run(call(GREATER_THAN, n, number(9)), load)).isEmpty();
        assertThat(calls).isEmpty();
        assertThat(run(null, load)).hasSize(4).containsOnly("(7.0)");
        assertThat(calls).containsExactly(7.0);
    }

    @Test
    void knowsWhatIsDeterministic() {
        assertThat(Expressions.isDeterministic(call(counted(false), number(7)))).isTrue();
        assertThat(Expressions.isDeterministic(call(counted(false), x))).isFalse();
        assertThat(Expressions.isDeterministic(call(PLUS, x, call(RAND)))).isFalse();
        assertThat(Expressions.isDeterministic(call(ClockFunctions.NOW))).isFalse();
    }

    @Test
    void nowIsTheTimeOfEachRow() {
        assertThat(run(null, call(ClockFunctions.NOW)).subList(0, 2))
                .containsExactly("(NULL)", "(1970-01-01 00:00:01)");
    }

    @Test
    void searchesRangesAndPoints() {
        List<RexNode> many = IntStream.range(3, 500).mapToObj(this::number).toList();
        RexNode few = rex.makeIn(s, List.of(rex.makeLiteral("ab"), rex.makeLiteral("c")));
        assertThat(run(null, rex.makeIn(n, many), rex.makeBetween(n, number(1), number(2)), few))
                .containsExactly(
                        "(false, true, true)", "(NULL, NULL, NULL)", "(false, false, false)", "(true, false, false)");
    }

    @Test
    void compilesVeryLargeExpressions() {
        List<RexNode> branches = new ArrayList<>();
        List<RexNode> terms = new ArrayList<>();
        List<RexNode> projects = new ArrayList<>();
        for (int i = 1500; i > 0; i--) {
            branches.addAll(List.of(call(EQUALS, n, number(i)), call(PLUS, n, number(i))));
            terms.add(call(EQUALS, call(PLUS, n, number(i)), number(1503)));
            projects.add(i % 2 == 0 ? call(PLUS, n, number(i)) : n);
        }
        branches.add(number(-1));
        assertThat(run(null, rex.makeCall(CASE, branches), rex.makeCall(OR, terms)))
                .containsExactly("(2, false)", "(-1, NULL)", "(-1, false)", "(6, true)");
        assertThat(run(null, projects.toArray(RexNode[]::new)).get(0))
                .startsWith("(1501, 1, ")
                .endsWith(", 3, 1)");
    }

    @Test
    void testsAPairOfRows() {
        RexNode less = call(LESS_THAN, n, new RexInputRef(4, x.getType()));
        PairCondition condition = Expressions.pairCondition(rex, ROW, ROW, less).instantiate(BINDINGS);
        assertThat(IntStream.range(0, 4).filter(row -> condition.test(rows(), row, rows(), 1)))
                .containsExactly(0, 2);
    }

    @Test
    void codeSurvivesSerialisation() throws Exception {
        RexNode project = call(INITCAP, s);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(compile(call(EQUALS, n, number(1)), project));
        }
        Code<?> read = (Code<?>) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        assertThat(apply((Calculation) read.instantiate(BINDINGS), project)).containsExactly("('Ab')");
    }

    private RexNode call(SqlOperator operator, RexNode... operands) {
        return rex.makeCall(operator, operands);
    }

    private RexNode number(int value) {
        return rex.makeExactLiteral(BigDecimal.valueOf(value));
    }

    /** A plug-in's function that returns its argument, and records it. */
    private SqlOperator counted(boolean deterministic) {
        ScalarFunction function = new ScalarFunction() {
            @Override
            public String name() {
                return "COUNTED";
            }

            @Override
            public List<Type> parameters() {
                return List.of(Type.DOUBLE);
            }

            @Override
            public Type result() {
                return Type.DOUBLE;
            }

            @Override
            public boolean deterministic() {
                return deterministic;
            }

            @Override
            public Object call(Object[] arguments, Environment environment) {
                calls.add(arguments[0]);
                return arguments[0];
            }
        };
        return new PluginFunction(function, ReturnTypes.DOUBLE_NULLABLE, OperandTypes.NUMERIC);
    }

    private GeneratedCode<Calculation> compile(RexNode condition, RexNode... projects) {
        return Expressions.calculation(rex, ROW, condition, List.of(projects));
    }

    private List<String> run(RexNode condition, RexNode... projects) {
        return apply(compile(condition, projects).instantiate(BINDINGS), projects);
    }

    private List<String> apply(Calculation calculation, RexNode... projects) {
        Batch out = new Batch(Arrays.stream(projects).map(Translator::type).toList(), 4);
        int passed = calculation.apply(
                rows(),
                out,
                new int[4],
                (row, cause) -> failures.add(
                        row + ": " + ((FeluccaException) cause).state().code() + " " + cause.getMessage()));
        return IntStream.range(0, passed).mapToObj(row -> Texts.row(out, row)).toList();
    }

    private static Batch rows() {
        Object[][] values = {{1L, 1.5, "ab"}, {null, 2.5, null}, {0L, -1.0, ""}, {3L, Double.NaN, "c "}};
        Batch batch = new Batch(Field.types(FIELDS), values.length);
        for (int row = 0; row < values.length; row++) {
            batch.addChange(Op.INSERT, row == 0 ? Batch.NO_TIME : row * 1000L, row);
            for (int i = 0; i < FIELDS.size(); i++) {
                batch.column(i).set(row, values[row][i]);
            }
        }
        return batch;
    }
}
