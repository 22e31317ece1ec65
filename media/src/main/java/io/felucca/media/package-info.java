/** The IMAGE type, its functions and the images connector. */
@NullMarked
package io.felucca.media;

import org.jspecify.annotations.NullMarked;
