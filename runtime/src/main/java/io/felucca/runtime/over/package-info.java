/** Functions with OVER: their frames and values for any query, and the operator that keeps them current. */
@NullMarked
package io.felucca.runtime.over;

import org.jspecify.annotations.NullMarked;
