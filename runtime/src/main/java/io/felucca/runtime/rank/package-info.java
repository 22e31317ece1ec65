/** The operators that keep the first rows of an order: LIMIT, OFFSET, and a bound on a rank. */
@NullMarked
package io.felucca.runtime.rank;

import org.jspecify.annotations.NullMarked;
