package io.felucca.planner.rule;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.planner.rel.Report;
import io.felucca.planner.rel.StreamScan;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.session.Relation;
import java.util.List;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.RelBuilder;

/** Builds small trees over streams and tables with the columns k and v (a stream's time), and shows what a rule makes of them. */
abstract class Plans {
    private final RelOptCluster cluster = RelOptCluster.create(
            new HepPlanner(HepProgram.builder().build()), new RexBuilder(new JavaTypeFactoryImpl()));
    private final RelDataType rowType = cluster.getTypeFactory()
            .builder()
            .add("k", SqlTypeName.INTEGER)
            .add("v", SqlTypeName.INTEGER)
            .build();

    final RelBuilder builder = Rewrite.BUILDERS.create(cluster, null);

    RelBuilder stream(String name) {
        Relation stream = new Relation(Relation.PUBLIC, name, Relation.Kind.STREAM, List.of(), List.of(), List.of());
        return builder.push(new StreamScan(cluster, stream, rowType));
    }

    RelBuilder stream(String name, WindowSpec window) {
        return builder.push(new StreamWindow(stream(name).build(), window));
    }

    /** To the rules, whatever reads no stream is a table. */
    RelBuilder table() {
        return builder.push(LogicalValues.createEmpty(cluster, rowType));
    }

    RelBuilder report(Report.Kind kind) {
        return builder.push(new Report(builder.build(), kind));
    }

    RexNode above(RexNode value, int bound) {
        return builder.greaterThan(value, builder.literal(bound));
    }

    RexNode above(int column, int bound) {
        return above(builder.field(column), bound);
    }

    RexNode plusOne(RexNode value) {
        return builder.call(SqlStdOperatorTable.PLUS, value, builder.literal(1));
    }

    RexNode left(int column) {
        return builder.field(2, 0, column);
    }

    RexNode right(int column) {
        return builder.field(2, 1, column);
    }

    void assertRewrites(RelOptRule rule, String before, String after) {
        RelNode tree = builder.build();
        assertThat(text(tree)).isEqualTo(before);
        assertThat(text(Rewrites.run(tree, List.of(rule)))).isEqualTo(after);
    }

    void assertLeavesAlone(RelOptRule rule) {
        RelNode tree = builder.build();
        assertThat(text(Rewrites.run(tree, List.of(rule)))).isEqualTo(text(tree));
    }

    static String text(RelNode tree) {
        return RelOptUtil.toString(tree)
                .replace(System.lineSeparator(), "\n")
                .replace("LogicalValues(tuples=[[]])", "table")
                .replaceAll("StreamScan\\(stream=\\[(\\w+)]\\)", "$1")
                .replaceAll("Logical|Stream|condition=|joinType=|window=|kind=", "");
    }
}
