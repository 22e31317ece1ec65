package io.felucca.runtime.code;

import io.felucca.api.Batch;
import io.felucca.spi.Environment;

/**
 * What one run of a query gives to its generated code.
 *
 * @param arguments one row, with a column for each {@code ?}
 */
public record Bindings(Batch arguments, Environment environment) {}
