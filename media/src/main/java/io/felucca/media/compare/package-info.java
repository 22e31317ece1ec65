/** SIMILARITY, DISTANCE and EMBED from a measure of likeness, and their forms for arrays. */
@NullMarked
package io.felucca.media.compare;

import org.jspecify.annotations.NullMarked;
