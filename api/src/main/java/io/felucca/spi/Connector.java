package io.felucca.spi;

import io.felucca.api.Field;
import java.util.List;
import java.util.Map;

/** What {@code WITH (connector = 'name', ...)} names. */
public interface Connector {
    /** The lower-case name. */
    String name();

    /** The lower-case options that this connector reads. The engine refuses others, and suggests the nearest. */
    List<String> options();

    /**
     * Checks a stream's definition.
     *
     * @param declared the stream's columns, or none if the connector is to supply them
     * @throws io.felucca.api.FeluccaException if the options or columns do not fit the input
     */
    Source define(Map<String, String> options, List<Field> declared, Environment environment);
}
