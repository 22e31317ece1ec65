/** From an image's bytes to its pixels, refusing what is damaged. */
@NullMarked
package io.felucca.media.decode;

import org.jspecify.annotations.NullMarked;
