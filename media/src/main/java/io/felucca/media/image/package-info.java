/** From IMAGE values to their pixels and back, and the bounded cache that holds the pixels. */
@NullMarked
package io.felucca.media.image;

import org.jspecify.annotations.NullMarked;
