package io.felucca.sql.analyze;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.planner.function.ContextFunction;
import io.felucca.session.Relation;
import io.felucca.sql.catalog.Catalog;
import io.felucca.sql.catalog.Suggestions;
import io.felucca.value.Texts;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/** Binds each {@code CONTEXT('name')} to its context. */
record ContextCalls(Catalog catalog) {
    SqlNode bind(SqlCall call) {
        if (call.operandCount() != 1 || !(call.operand(0) instanceof SqlCharStringLiteral literal)) {
            throw Syntax.invalid(call, "CONTEXT takes a name in single quotes, as in CONTEXT('speed_limit')");
        }
        String name = literal.getValueAs(String.class);
        List<Relation> contexts = catalog.contexts();
        Relation context = contexts.stream()
                .filter(each -> each.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> unknown(literal, name, contexts));
        return new ContextFunction(Source.table(context))
                .createCall(
                        call.getParserPosition(),
                        SqlLiteral.createCharString(context.name(), literal.getParserPosition()));
    }

    private static FeluccaException unknown(SqlNode written, String name, List<Relation> contexts) {
        String nearest = Suggestions.didYouMean(
                name, contexts.stream().map(Relation::name).toList());
        return Syntax.position(written)
                .error(
                        SqlState.NOT_FOUND,
                        "there is no context " + Texts.quote(name) + "."
                                + (nearest.isEmpty() ? " Give it its first value with SET CONTEXT." : nearest));
    }
}
