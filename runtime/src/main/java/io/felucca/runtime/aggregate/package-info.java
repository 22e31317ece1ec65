/** Grouped aggregates: the operators, the base of their generated accumulators, and the structures that those use. */
@NullMarked
package io.felucca.runtime.aggregate;

import org.jspecify.annotations.NullMarked;
