package io.felucca.engine;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Walks what an object holds, through the product's own classes and the collections between them. */
final class Reachable {
    private Reachable() {}

    /** Each object once. The walk does not go into those that are not {@code wanted}. */
    static Set<Object> from(Object root, Predicate<Object> wanted) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        ArrayDeque<Object> left = new ArrayDeque<>(List.of(root));
        while (!left.isEmpty()) {
            Object next = left.remove();
            if (wanted.test(next) && seen.add(next)) {
                held(next).stream().filter(each -> each != null).forEach(left::add);
            }
        }
        return seen;
    }

    private static Collection<?> held(Object object) {
        if (object instanceof Object[] array) {
            return Arrays.asList(array);
        } else if (object instanceof Collection<?> collection) {
            return collection;
        } else if (object instanceof Map<?, ?> map) {
            return map.values();
        } else if (!object.getClass().getName().startsWith("io.felucca.")) {
            return List.of();
        }
        return Arrays.stream(object.getClass().getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers())
                        && !field.getType().isPrimitive())
                .map(field -> read(field, object))
                .toList();
    }

    private static Object read(Field field, Object object) {
        try {
            field.setAccessible(true);
            return field.get(object);
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
