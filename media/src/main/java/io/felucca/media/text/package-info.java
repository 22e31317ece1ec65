/** Comparison of text by its spelling. */
@NullMarked
package io.felucca.media.text;

import org.jspecify.annotations.NullMarked;
