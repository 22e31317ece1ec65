/** Time on the way in: the wall clock, watermarks, and putting rows in order. */
@NullMarked
package io.felucca.runtime.time;

import org.jspecify.annotations.NullMarked;
