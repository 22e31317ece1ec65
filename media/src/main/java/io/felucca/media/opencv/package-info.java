/** Loading OpenCV, and freeing its memory. */
@NullMarked
package io.felucca.media.opencv;

import org.jspecify.annotations.NullMarked;
