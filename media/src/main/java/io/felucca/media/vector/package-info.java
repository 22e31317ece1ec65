/** The comparison of vectors, and what the comparisons that rest on vectors share. */
@NullMarked
package io.felucca.media.vector;

import org.jspecify.annotations.NullMarked;
