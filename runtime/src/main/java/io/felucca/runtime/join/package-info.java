/** Joins of windows with each other and with tables. */
@NullMarked
package io.felucca.runtime.join;

import org.jspecify.annotations.NullMarked;
