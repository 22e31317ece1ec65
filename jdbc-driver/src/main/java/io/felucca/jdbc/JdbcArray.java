package io.felucca.jdbc;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.value.Conversions;
import io.felucca.value.Texts;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** An ARRAY value, whose elements are in the form that columns hold. */
final class JdbcArray implements Array {
    private final Type elementType;
    private final List<?> elements;

    JdbcArray(Type elementType, List<?> elements) {
        this.elementType = elementType;
        this.elements = elements;
    }

    /** An application's array. Decimals all take the largest scale among them, so that none is rounded. */
    static JdbcArray of(String typeName, Object[] elements) throws SQLException {
        Type named = JdbcTypes.named(typeName);
        try {
            List<?> values = (List<?>) ParameterValues.of(elements, Type.arrayOf(named), null);
            Type type =
                    named.kind() == Type.Kind.DECIMAL ? Type.decimal(named.precision(), largestScale(values)) : named;
            return new JdbcArray(type, (List<?>) Conversions.assign(values, Type.arrayOf(type)));
        } catch (FeluccaException e) {
            throw Errors.of(e);
        }
    }

    private static int largestScale(List<?> values) {
        return values.stream()
                .filter(Objects::nonNull)
                .mapToInt(value -> ResultValues.convert(value, Type.VARCHAR, BigDecimal.class, null)
                        .scale())
                .reduce(0, Math::max);
    }

    @Override
    public String getBaseTypeName() {
        return JdbcTypes.name(elementType);
    }

    @Override
    public int getBaseType() {
        return JdbcTypes.code(elementType);
    }

    @Override
    public Object getArray() throws SQLException {
        return getArray(1, elements.size());
    }

    @Override
    public Object getArray(Map<String, Class<?>> typeMap) throws SQLException {
        return getArray();
    }

    @Override
    public Object getArray(long index, int count) throws SQLException {
        return ResultValues.elements(slice(index, count), elementType, JdbcTypes.javaClass(elementType));
    }

    @Override
    public Object getArray(long index, int count, Map<String, Class<?>> typeMap) throws SQLException {
        return getArray(index, count);
    }

    @Override
    public ResultSet getResultSet() throws SQLException {
        return getResultSet(1, elements.size());
    }

    @Override
    public ResultSet getResultSet(Map<String, Class<?>> typeMap) throws SQLException {
        return getResultSet();
    }

    @Override
    public ResultSet getResultSet(long index, int count) throws SQLException {
        FixedRows rows =
                new FixedRows(List.of(new Field("INDEX", Type.BIGINT, false), new Field("VALUE", elementType, true)));
        long number = index;
        for (Object element : slice(index, count)) {
            rows.add(number++, element);
        }
        return rows.toResultSet();
    }

    @Override
    public ResultSet getResultSet(long index, int count, Map<String, Class<?>> typeMap) throws SQLException {
        return getResultSet(index, count);
    }

    private List<?> slice(long index, int count) throws SQLException {
        Errors.requireNotNegative("the count", count);
        if (index < 1 || index > elements.size() + 1L) {
            throw Errors.of(SqlState.OUT_OF_RANGE, "an array of " + elements.size() + " has no element " + index);
        }
        return elements.subList((int) index - 1, (int) Math.min(elements.size(), index - 1 + count));
    }

    @Override
    public void free() {}

    @Override
    public String toString() {
        return Texts.of(elements);
    }
}
