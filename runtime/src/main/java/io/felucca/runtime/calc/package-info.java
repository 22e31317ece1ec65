/** Filters and projections, which run generated code. */
@NullMarked
package io.felucca.runtime.calc;

import org.jspecify.annotations.NullMarked;
