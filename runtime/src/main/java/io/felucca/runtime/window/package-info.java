/** Windows: the operators that know about time, and turn a stream's rows into {@code +} and {@code -}. */
@NullMarked
package io.felucca.runtime.window;

import org.jspecify.annotations.NullMarked;
