package io.felucca.sql.analyze;

import io.felucca.api.FeluccaException;
import io.felucca.spi.Routine;
import io.felucca.sql.catalog.Catalog;
import io.felucca.sql.catalog.Models;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/** Binds a call such as {@code EMBED(image, m)} or {@code EMBED(image, 'm')} to the functions of its model. */
record ModelCalls(Catalog catalog) {
    /** The overloads that a call's model has, or empty if the call takes none. Its name becomes a string. */
    Optional<List<Routine>> bind(String function, SqlCall call) {
        Models models =
                catalog.models().filter(known -> known.areTakenBy(function)).orElse(null);
        int last = call.operandCount() - 1;
        if (models == null || (last < 1 && worksWithoutModel(function))) {
            return Optional.empty();
        }
        SqlNode argument = last < 1 ? call : call.operand(last);
        String model = nameIn(argument, function);
        List<Routine> overloads;
        try {
            overloads = models.functionsOf(model).stream()
                    .filter(routine -> routine.name().equals(function))
                    .toList();
        } catch (FeluccaException e) {
            throw e.at(Syntax.position(argument).toString());
        }
        if (overloads.isEmpty()) {
            throw Syntax.invalid(
                    argument,
                    "the outputs of the model " + model + " are not of a kind that " + function
                            + " reads. If they should be, describe them in CREATE MODEL ... WITH (...).");
        }
        call.setOperand(
                last, SqlLiteral.createCharString(model.toLowerCase(Locale.ROOT), argument.getParserPosition()));
        return Optional.of(overloads);
    }

    private boolean worksWithoutModel(String function) {
        return catalog.functions().stream().anyMatch(routine -> routine.name().equals(function));
    }

    private static String nameIn(SqlNode argument, String function) {
        if (argument instanceof SqlCharStringLiteral text) {
            return text.getValueAs(String.class);
        } else if (argument instanceof SqlIdentifier name && name.isSimple()) {
            return name.getSimple();
        }
        throw Syntax.invalid(
                argument,
                "the last argument of " + function + " is the name of a model, written out, as in " + function
                        + "(x, 'my_model')");
    }
}
