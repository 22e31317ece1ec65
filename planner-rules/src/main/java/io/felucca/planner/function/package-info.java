/** The SQL operators that the planner must recognise. */
@NullMarked
package io.felucca.planner.function;

import org.jspecify.annotations.NullMarked;
