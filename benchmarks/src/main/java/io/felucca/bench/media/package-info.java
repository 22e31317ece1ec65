/** Measures queries over video: beside hand-written OpenCV loops, ten against one, and for their memory. */
@NullMarked
package io.felucca.bench.media;

import org.jspecify.annotations.NullMarked;
