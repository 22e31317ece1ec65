package io.felucca.media.input;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.value.Conversions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The columns that a connector can give, of which a stream declares any by name.
 *
 * @param aliases other lower-case names, each with the column that it stands for
 */
public record OfferedColumns(String connector, List<Field> offered, Map<String, String> aliases) {
    /** The declared columns, or all if there are none. */
    public Selection select(List<Field> declared) {
        List<Field> fields = declared.isEmpty() ? offered : declared;
        return new Selection(fields, fields.stream().map(this::place).toList());
    }

    /** A stream's columns, and the place of each among those offered. */
    public record Selection(List<Field> fields, List<Integer> places) {
        public Batch batch(int capacity) {
            return new Batch(Field.types(fields), capacity);
        }

        /** Adds a row, given a value for every offered column. */
        public void add(Batch rows, Object... values) {
            for (int i = 0; i < fields.size(); i++) {
                Object value =
                        Conversions.assign(values[places.get(i)], fields.get(i).type());
                rows.column(i).set(rows.size(), value);
            }
            rows.addRow();
        }
    }

    private int place(Field declared) {
        String written = declared.name().toLowerCase(Locale.ROOT);
        String name = aliases.getOrDefault(written, written);
        for (int i = 0; i < offered.size(); i++) {
            Field column = offered.get(i);
            if (column.name().equals(name)) {
                if (!fits(column.type(), declared.type())) {
                    throw new FeluccaException(
                            SqlState.BAD_SQL,
                            "the " + connector + " connector gives " + declared.name() + " as " + column.type()
                                    + ", not as " + declared.type());
                }
                return i;
            }
        }
        throw new FeluccaException(
                SqlState.NOT_FOUND,
                "the " + connector + " connector has no column " + declared.name() + ". Its columns are "
                        + offered.stream().map(Field::name).collect(Collectors.joining(", ")) + ".");
    }

    private static boolean fits(Type given, Type declared) {
        return switch (given.kind()) {
            case BIGINT -> declared.isInteger();
            case TIMESTAMP -> declared.equals(given) || declared.equals(Type.BIGINT);
            case VARCHAR -> declared.kind() == Type.Kind.VARCHAR;
            default -> declared.equals(given);
        };
    }
}
