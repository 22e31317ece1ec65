package io.felucca.spi;

import io.felucca.api.Field;
import java.util.List;
import java.util.stream.Stream;

/** A SQL function that gives rows, and stands in FROM: {@code FROM photos, TABLE(FACES(image))}. */
public non-sealed interface TableFunction extends Routine {
    List<Field> columns();

    /**
     * The rows, each with a value or null for every column. The engine may stop before their end, and closes them. A
     * NULL that is not {@linkplain #acceptsNull accepted} gives no rows.
     */
    Stream<Object[]> call(Object[] arguments, Environment environment);
}
