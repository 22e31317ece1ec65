package io.felucca.api;

import java.io.Serializable;
import java.util.List;

/** A named column of a stream, a table or a result. */
public record Field(String name, Type type, boolean nullable) implements Serializable {
    public static List<Type> types(List<Field> fields) {
        return fields.stream().map(Field::type).toList();
    }
}
