/** Finds upright people. */
@NullMarked
package io.felucca.media.people;

import org.jspecify.annotations.NullMarked;
