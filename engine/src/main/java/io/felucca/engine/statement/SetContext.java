package io.felucca.engine.statement;

import io.felucca.api.Batch;
import io.felucca.api.Bytes;
import io.felucca.api.Column;
import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.engine.database.Contexts;
import io.felucca.engine.database.Writes;
import io.felucca.engine.stream.ValueCheck;
import io.felucca.session.Cancellation;
import io.felucca.session.Outcome;
import io.felucca.session.Prepared;
import io.felucca.sql.parse.Cell;
import io.felucca.sql.parse.Name;
import io.felucca.sql.parse.Statement;
import io.felucca.sql.types.Types;
import io.felucca.value.Conversions;
import io.felucca.value.Texts;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code SET CONTEXT name = value}. It acts at once, whether or not a transaction is open. */
final class SetContext implements Command {
    /** A first value of 0.5 must leave room for a later 12.25. */
    private static final int LEAST_SCALE = 10;

    private final Name name;
    private final Planning planning;
    private final Contexts contexts;

    /** The value, in the type that it has by itself. */
    private final RowTemplate value;

    private final List<Prepared.Parameter> parameters;

    SetContext(Statement.SetContext statement, Planning planning) {
        this.name = statement.name();
        this.planning = planning;
        this.contexts = planning.database().contexts();
        Cell cell = statement.value();
        Type declared = contexts.typeOf(name.name());
        Type own = typeOf(cell, declared);
        if (own == null && !(cell instanceof Cell.Parameter)) {
            throw untyped();
        }
        Field field = new Field("", own == null ? Type.VARCHAR : own, true);
        Prepared.Parameter[] found = new Prepared.Parameter[RowTemplate.parameterCount(cell)];
        this.value = new RowTemplate(List.of(field), List.of(List.of(cell)), found, planning);
        this.parameters = cell instanceof Cell.Parameter
                ? List.of(new Prepared.Parameter(field, own != null && !own.isInteger(), own == null))
                : List.of(found);
    }

    /** Null for a NULL, or a parameter with no value yet, if the context is new. */
    private @Nullable Type typeOf(Cell cell, @Nullable Type declared) {
        if (cell instanceof Cell.Expression expression) {
            return planning.analyzer().row(List.of(expression)).fields().get(0).type();
        } else if (cell instanceof Cell.Literal literal && literal.value() != null) {
            return typeOf(literal.value());
        }
        Type given = planning.parameterTypes().get(0);
        return given == null ? declared : given;
    }

    private static Type typeOf(Object literal) {
        if (literal instanceof Long number) {
            return number == number.intValue() ? Type.INTEGER : Type.BIGINT;
        } else if (literal instanceof BigDecimal number) {
            return number.precision() > Types.MAX_DIGITS || number.scale() > Types.MAX_DIGITS
                    ? Type.DOUBLE
                    : Type.decimal(Math.max(number.precision(), number.scale()), number.scale());
        } else if (literal instanceof Double) {
            return Type.DOUBLE;
        } else if (literal instanceof Boolean) {
            return Type.BOOLEAN;
        } else if (literal instanceof Instant) {
            return Type.TIMESTAMP;
        } else if (literal instanceof LocalDate) {
            return Type.DATE;
        } else if (literal instanceof LocalTime) {
            return Type.TIME;
        }
        return literal instanceof Bytes ? Type.VARBINARY : Type.VARCHAR;
    }

    @Override
    public List<Prepared.Parameter> parameters() {
        return parameters;
    }

    @Override
    public Outcome run(Batch arguments, Cancellation cancellation) {
        Column given = value.fill(arguments, cancellation).column(0);
        int count = arguments.size();
        if (contexts.typeOf(name.name()) == null) {
            if (given.isNull(0) && parameters.stream().anyMatch(Prepared.Parameter::guessed)) {
                throw untyped();
            }
            List<Batch> values = convert(given, count, Types.widened(given.type(), LEAST_SCALE));
            planning.database().changeCatalog(cancellation, () -> {
                // Another connection may have been first.
                if (contexts.typeOf(name.name()) == null) {
                    contexts.create(name.name(), values.get(0));
                }
            });
        }
        for (Batch each : convert(given, count, Objects.requireNonNull(contexts.typeOf(name.name())))) {
            Writes.awaitReaders(contexts.change(name.name(), each), cancellation);
        }
        return DONE;
    }

    /** Each value as a batch of one row. None loses a fraction to an integer type. */
    private List<Batch> convert(Column given, int count, Type type) {
        ValueCheck check = planning.checkOf(List.of(new Field(name.name(), type, true)));
        List<Batch> values = new ArrayList<>();
        for (int row = 0; row < count; row++) {
            Batch one = new Batch(List.of(type), 1);
            Object own = given.get(row);
            one.column(0).set(one.addRow(), own == null ? null : convert(own, given.type(), type));
            check.check(one);
            values.add(one);
        }
        return values;
    }

    private Object convert(Object own, Type from, Type type) {
        try {
            return type.isInteger() ? Conversions.exact(own, type) : Conversions.assign(own, from, type);
        } catch (FeluccaException e) {
            throw name.position()
                    .error(
                            e.state(),
                            "context " + name + " has the type of its first value, " + type + ", which cannot hold "
                                    + Texts.quote(own));
        }
    }

    private FeluccaException untyped() {
        return name.position()
                .error(
                        SqlState.BAD_SQL,
                        "a context has the type of its first value, and NULL has none. Write it as in CAST(NULL AS INT).");
    }
}
