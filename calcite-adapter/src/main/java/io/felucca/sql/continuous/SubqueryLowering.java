package io.felucca.sql.continuous;

import io.felucca.planner.rel.Domain;
import io.felucca.planner.rel.SubqueryJoin;
import io.felucca.planner.rule.Rexes;
import io.felucca.runtime.join.SemiJoin;
import io.felucca.runtime.operator.OperatorSpec;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;

/** The joins that subqueries become, and the leaves through which they read their outer rows. */
final class SubqueryLowering implements Lowering<SubqueryJoin> {
    @Override
    public Class<SubqueryJoin> type() {
        return SubqueryJoin.class;
    }

    @Override
    public int compile(SubqueryJoin join, Compilation compilation) {
        JoinInputs inputs = new JoinInputs(join, compilation);
        if (join.kind().pairs()) {
            return JoinLowering.pairs(
                    inputs, join.kind() == SubqueryJoin.Kind.LEFT ? JoinRelType.LEFT : JoinRelType.INNER, true);
        }
        List<SemiJoin.Match> matches = join.expressions().stream()
                .map(condition -> inputs.match(condition, JoinTerms.Search.ALL))
                .toList();
        OperatorSpec spec = new SemiJoin.Spec(
                SemiJoin.Kind.valueOf(join.kind().name()),
                Compilation.types(join),
                input(inputs, 0, Rexes.width(join.getLeft())),
                input(inputs, 1, join.kind().showsRight() ? Rexes.width(join.getRight()) : 0),
                matches,
                join.isLookup());
        return inputs.add(spec, matches);
    }

    private static SemiJoin.Input input(JoinInputs inputs, int side, int shown) {
        return new SemiJoin.Input(inputs.types(side), shown, inputs.leavesInOrder(side), inputs.horizon(side));
    }

    @Override
    public Line explain(SubqueryJoin join, List<String> in) {
        List<String> pair = JoinLowering.qualified(join, in);
        int shown = join.kind().showsRight() ? pair.size() : Rexes.width(join.getLeft());
        List<String> columns = new ArrayList<>((join.kind().showsRight() ? pair : in).subList(0, shown));
        if (shown < Rexes.width(join)) {
            columns.add(join.getRowType().getFieldNames().get(shown));
        }
        List<String> conditions = Explanation.texts(join.expressions(), pair);
        String doubts = conditions.size() == 1
                ? ""
                : ", unknown if " + String.join(" OR ", conditions.subList(1, conditions.size()));
        return new Line(
                JoinLowering.title(join, join.kind())
                        + conditions.get(0)
                        + doubts
                        + JoinLowering.forgetting(join, pair),
                columns);
    }

    static final class OfDomain implements Lowering<Domain> {
        @Override
        public Class<Domain> type() {
            return Domain.class;
        }

        @Override
        public int compile(Domain domain, Compilation compilation) {
            return compilation.domain();
        }

        @Override
        public Line explain(Domain domain, List<String> in) {
            List<String> columns = domain.getRowType().getFieldNames().stream()
                    .map(name -> "outer." + name)
                    .toList();
            return new Line("Distinct values of " + String.join(", ", columns), columns);
        }
    }
}
