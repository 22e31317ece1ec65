/** The features of an image, and how two sets of them compare. */
@NullMarked
package io.felucca.media.similarity;

import org.jspecify.annotations.NullMarked;
