package io.felucca.sql.continuous;

import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rule.Rexes;
import io.felucca.planner.rule.TimeBounds;
import io.felucca.runtime.join.Access;
import io.felucca.runtime.join.HashJoin;
import io.felucca.runtime.join.JoinInput;
import io.felucca.runtime.join.SemiJoin;
import io.felucca.runtime.join.TableLookup;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.sql.codegen.ExpressionText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;

/** Joins and lookups. {@link JoinTerms} says how their conditions are answered. */
final class JoinLowering implements Lowering<Join> {
    private static final List<JoinRelType> TYPES =
            List.of(JoinRelType.INNER, JoinRelType.LEFT, JoinRelType.RIGHT, JoinRelType.FULL);

    @Override
    public Class<Join> type() {
        return Join.class;
    }

    @Override
    public void check(Join join, Refusals refusals) {
        if (!TYPES.contains(join.getJoinType())) {
            throw Refusals.unsupported(refusals.landmarks().join(), "a join of type " + join.getJoinType());
        }
    }

    @Override
    public int compile(Join join, Compilation compilation) {
        return compile(join, true, compilation);
    }

    static int compile(Join join, boolean emitsDeletes, Compilation compilation) {
        return pairs(new JoinInputs(join, compilation), join.getJoinType(), emitsDeletes);
    }

    /** Adds a join that gives pairs of rows. */
    static int pairs(JoinInputs inputs, JoinRelType type, boolean emitsDeletes) {
        BiRel join = inputs.join();
        // Where times bound a join, most of a key's rows match, and a list is faster than a tree.
        TimeBounds bounds = new TimeBounds(join);
        boolean orders = bounds.reach(0).isEmpty() && bounds.reach(1).isEmpty();
        SemiJoin.Match match = inputs.match(
                StreamProperties.expressions(join).get(0),
                orders ? JoinTerms.Search.ALL : JoinTerms.Search.ORDER_IF_NO_KEYS);
        JoinInput left = input(inputs, 0, match.left(), type.generatesNullsOnRight());
        JoinInput right = input(inputs, 1, match.right(), type.generatesNullsOnLeft());
        OperatorSpec spec = JoinProperties.isLookup(join)
                ? new TableLookup.Spec(left, right, match.rest())
                : new HashJoin.Spec(left, right, match.rest(), emitsDeletes);
        return inputs.withoutComputed(inputs.add(spec, List.of(match)));
    }

    static JoinInput input(JoinInputs inputs, int side, Access access, boolean preserved) {
        return new JoinInput(inputs.types(side), access, inputs.leavesInOrder(side), preserved, inputs.horizon(side));
    }

    @Override
    public Line explain(Join join, List<String> in) {
        List<String> columns = qualified(join, in);
        return new Line(
                title(join, join.getJoinType())
                        + ExpressionText.of(join.getCondition(), columns)
                        + forgetting(join, columns),
                columns);
    }

    static String title(RelNode join, Enum<?> kind) {
        return (JoinProperties.isLookup(join) ? "Lookup " : "Join ")
                + kind.name().toLowerCase(Locale.ROOT) + " on ";
    }

    /** The names of both inputs' columns, with their sides where they would be ambiguous. */
    static List<String> qualified(BiRel join, List<String> in) {
        List<String> left = in.subList(0, Rexes.width(join.getLeft()));
        List<String> right = in.subList(left.size(), in.size());
        List<String> columns = new ArrayList<>();
        left.forEach(name -> columns.add(right.contains(name) ? "left." + name : name));
        right.forEach(name -> columns.add(left.contains(name) ? "right." + name : name));
        return columns;
    }

    /** What EXPLAIN says of the rows that a join forgets. */
    static String forgetting(BiRel join, List<String> columns) {
        StringJoiner times = new StringJoiner(" and ", ", keeping rows until ", "").setEmptyValue("");
        for (int side = 0; side < 2; side++) {
            int offset = side * Rexes.width(join.getLeft());
            JoinInputs.reach(join, side)
                    .ifPresent(reach -> times.add(columns.get(offset + reach.column())
                            + (reach.millis() > 0 ? " + " + Explanation.duration(reach.millis()) : "")));
        }
        return times.toString();
    }
}
