package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;

/** {@code MATCH_RECOGNIZE}. Its rows have some leading columns of its input, and then the terms that its measures need. */
public final class PatternMatch extends SingleRel implements StreamRel {
    /** A variable's DEFINE, as a test of a row that holds its terms. */
    public record Condition(List<PatternTerm> terms, RexNode test) {}

    /**
     * What is matched.
     *
     * @param keys how many of the input's leading columns make a partition
     * @param shown how many of them the result has
     * @param conditions by variable
     */
    public record Spec(
            PatternClause clause,
            int keys,
            int shown,
            List<RelFieldCollation> order,
            NavigableMap<Integer, Condition> conditions,
            List<PatternTerm> measures) {}

    private final Spec spec;
    private final String place;

    /** The place is where the clause stands in the query's text, for errors. */
    public PatternMatch(RelNode input, Spec spec, String place) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.spec = spec;
        this.place = place;
    }

    public Spec spec() {
        return spec;
    }

    public String place() {
        return place;
    }

    /** Whether its input is a stream with no window, so that a match can wait until it is certain, and then stays. */
    public boolean followsStream() {
        return StreamProperties.isInsertOnly(getInput()) && StreamProperties.hasNoWindow(getInput());
    }

    @Override
    protected RelDataType deriveRowType() {
        RelDataTypeFactory.Builder row = getCluster().getTypeFactory().builder();
        row.addAll(getInput().getRowType().getFieldList().subList(0, spec.shown()));
        spec.measures().forEach(term -> row.add("$term" + row.getFieldCount(), term.type()));
        return row.uniquify().build();
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new PatternMatch(sole(inputs), spec, place);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("spec", spec);
    }

    @Override
    public Retraction retraction() {
        return followsStream() ? Retraction.NEVER : Retraction.ANY_ORDER;
    }

    /** Each is over terms or over one row, and not over this node's input. */
    @Override
    public List<RexNode> expressions() {
        List<RexNode> all = new ArrayList<>();
        List<PatternTerm> terms = new ArrayList<>(spec.measures());
        for (Condition condition : spec.conditions().values()) {
            all.add(condition.test());
            terms.addAll(condition.terms());
        }
        terms.forEach(term -> all.addAll(term.arguments()));
        return all;
    }
}
