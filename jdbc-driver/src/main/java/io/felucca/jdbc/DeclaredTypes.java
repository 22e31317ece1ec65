package io.felucca.jdbc;

import io.felucca.api.Encoded;
import io.felucca.api.Type;
import io.felucca.session.DeclaredType;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The types that a database has from {@code CREATE TYPE}, and their values as an application's objects. */
record DeclaredTypes(List<DeclaredType> all) {
    static final DeclaredTypes NONE = new DeclaredTypes(List.of());

    /** A value on its way out, which knows its class. */
    record Value(Encoded encoded, DeclaredType type) {
        /** The object or its text, if one of them is what is wanted. */
        Optional<Object> as(Class<?> wanted) {
            if (wanted.isAssignableFrom(type.javaClass())) {
                return Optional.of(type.decode(encoded));
            }
            return wanted == String.class ? Optional.of(toString()) : Optional.empty();
        }

        @Override
        public String toString() {
            return String.valueOf(type.decode(encoded));
        }
    }

    Optional<DeclaredType> find(Type type) {
        return type.kind() != Type.Kind.ABSTRACT
                ? Optional.empty()
                : all.stream().filter(known -> known.name().equals(type.name())).findFirst();
    }

    private Optional<DeclaredType> findInnermost(Type type) {
        return type.element() == null ? find(type) : findInnermost(type.element());
    }

    /** The constant of {@code java.sql.Types}. */
    int code(Type type) {
        return find(type).isPresent() ? java.sql.Types.JAVA_OBJECT : JdbcTypes.code(type);
    }

    /** What {@code getObject} returns. */
    Class<?> javaClass(Type type) {
        return find(type).<Class<?>>map(DeclaredType::javaClass).orElse(JdbcTypes.javaClass(type));
    }

    /** A column's value, with a {@link Value} for each value of a declared type in it. */
    Object outgoing(Object value, Type type) {
        DeclaredType declared = all.isEmpty() ? null : findInnermost(type).orElse(null);
        return declared == null ? value : each(value, one -> new Value((Encoded) one, declared));
    }

    /** An application's value, with the bytes for each object of the parameter's declared type in it, or its text. */
    Object incoming(Object value, Type type) {
        DeclaredType declared = all.isEmpty() ? null : findInnermost(type).orElse(null);
        return declared == null
                ? value
                : each(
                        value,
                        one -> one instanceof String || declared.javaClass().isInstance(one)
                                ? declared.encode(one).bytes().array()
                                : one);
    }

    private static Object each(Object value, UnaryOperator<Object> change) {
        Object whole = value instanceof Object[] array ? Arrays.asList(array) : value;
        return whole instanceof List<?> elements
                ? elements.stream()
                        .map(element -> element == null ? null : each(element, change))
                        .toList()
                : change.apply(whole);
    }
}
