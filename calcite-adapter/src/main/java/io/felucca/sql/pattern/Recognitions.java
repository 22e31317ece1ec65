package io.felucca.sql.pattern;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.planner.rel.PatternClause;
import io.felucca.planner.rel.PatternMatch;
import io.felucca.planner.rel.PatternTerm;
import io.felucca.runtime.code.Calculation;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.pattern.Recognition;
import io.felucca.runtime.pattern.Term;
import io.felucca.sql.aggregate.Aggregations;
import io.felucca.sql.codegen.Expressions;
import io.felucca.sql.codegen.GeneratedCode;
import io.felucca.sql.types.Collations;
import io.felucca.sql.types.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Describes a {@link PatternMatch} to the runtime, with generated code for its expressions. */
public final class Recognitions {
    private final PatternMatch match;
    private final RexBuilder builder;
    private final UnaryOperator<RexNode> adopter;
    private final Function<GeneratedCode<Calculation>, Code<Calculation>> compiler;

    /** Equal terms get the same code, so that the matcher can tell that they are equal. */
    private final Map<PatternTerm, Term> terms = new HashMap<>();

    /**
     * Starts on one node.
     *
     * @param adopter is given each expression first
     * @param compiler is given each piece of code
     */
    public Recognitions(
            PatternMatch match,
            UnaryOperator<RexNode> adopter,
            Function<GeneratedCode<Calculation>, Code<Calculation>> compiler) {
        this.match = match;
        this.builder = match.getCluster().getRexBuilder();
        this.adopter = adopter;
        this.compiler = compiler;
    }

    public Recognition recognition() {
        PatternMatch.Spec spec = match.spec();
        PatternClause clause = spec.clause();
        Map<Integer, Recognition.Condition> conditions = new TreeMap<>();
        try {
            spec.conditions().forEach((variable, condition) -> conditions.put(variable, condition(condition)));
            return new Recognition(
                    Field.types(Types.fields(match.getInput().getRowType())),
                    spec.keys(),
                    spec.shown(),
                    spec.order().stream()
                            .map(key -> Collations.key(key.getFieldIndex(), key.direction, key.nullDirection))
                            .toList(),
                    clause.within(),
                    AutomatonBuilder.of(clause.pattern()),
                    clause.names(),
                    conditions,
                    terms(spec.measures()),
                    Recognition.Rows.valueOf(clause.rows().name()),
                    Recognition.Skip.valueOf(clause.skip().name()),
                    Set.copyOf(clause.skipTo()));
        } catch (FeluccaException e) {
            throw e.at(match.place());
        }
    }

    private Recognition.Condition condition(PatternMatch.Condition condition) {
        RelDataType row = rowOf(condition.terms().stream().map(PatternTerm::type));
        return new Recognition.Condition(
                terms(condition.terms()),
                compiler.apply(Expressions.calculation(builder, row, adopter.apply(condition.test()), List.of())));
    }

    private List<Term> terms(List<PatternTerm> written) {
        return written.stream()
                .map(term -> terms.computeIfAbsent(term, this::term))
                .toList();
    }

    private Term term(PatternTerm term) {
        List<RexNode> arguments = term.arguments().stream().map(adopter).toList();
        List<Type> types = arguments.stream()
                .map(argument -> Types.fromCalcite(argument.getType()))
                .toList();
        boolean plain = arguments.stream().allMatch(RexInputRef.class::isInstance);
        RelDataType row = rowOf(Stream.concat(
                RelOptUtil.getFieldTypeList(match.getInput().getRowType()).stream(),
                Stream.of(Types.toCalcite(Type.VARCHAR, false))));
        PatternTerm.Source source = term.source();
        return new Term(
                Term.Function.valueOf(source.kind().name()),
                Set.copyOf(source.variables()),
                source.offset(),
                source.back(),
                source.running(),
                types,
                plain
                        ? arguments.stream()
                                .map(column -> ((RexInputRef) column).getIndex())
                                .toList()
                        : RelOptUtil.InputFinder.bits(arguments, null).asList().stream()
                                .toList(),
                plain ? null : compiler.apply(Expressions.calculation(builder, row, null, arguments)),
                term.aggregate() == null
                        ? null
                        : Aggregations.of(term.aggregate(), types, term.type(), term.distinct(), false, List.of()),
                Types.fromCalcite(term.type()));
    }

    private static RelDataType rowOf(Stream<RelDataType> types) {
        RelDataTypeFactory.Builder row = Types.factory().builder();
        types.forEach(type -> row.add("$" + row.getFieldCount(), type));
        return row.build();
    }
}
