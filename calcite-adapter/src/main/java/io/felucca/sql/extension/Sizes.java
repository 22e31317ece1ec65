package io.felucca.sql.extension;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that a user's object holds, from the collections, arrays and text that it or its fields are. */
final class Sizes {
    private static final int OBJECT_BYTES = 64;
    private static final int ELEMENT_BYTES = 48;

    private static final ClassValue<List<Field>> REFERENCES = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return fieldsOf(type).stream()
                    .filter(field -> !field.getType().isPrimitive() && field.trySetAccessible())
                    .toList();
        }
    };

    private Sizes() {}

    /** The fields that each object of a class has. */
    static List<Field> fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            fields.addAll(List.of(owner.getDeclaredFields()));
        }
        fields.removeIf(field -> Modifier.isStatic(field.getModifiers()));
        return fields;
    }

    static long of(@Nullable Object object) {
        long bytes = OBJECT_BYTES + contents(object);
        for (Field field : object == null ? List.<Field>of() : REFERENCES.get(object.getClass())) {
            try {
                bytes += contents(field.get(object));
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(field + " was made accessible", e);
            }
        }
        return bytes;
    }

    private static long contents(@Nullable Object object) {
        if (object instanceof Collection<?> elements) {
            return (long) ELEMENT_BYTES * elements.size();
        } else if (object instanceof Map<?, ?> entries) {
            return 2L * ELEMENT_BYTES * entries.size();
        } else if (object instanceof CharSequence text) {
            return text.length();
        }
        return object != null && object.getClass().isArray() ? (long) Long.BYTES * Array.getLength(object) : 0;
    }
}
