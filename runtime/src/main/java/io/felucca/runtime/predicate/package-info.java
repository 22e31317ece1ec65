/** Predicates whose truth changes with the clock, and the operators that make rows enter and leave on time. */
@NullMarked
package io.felucca.runtime.predicate;

import org.jspecify.annotations.NullMarked;
