/** The VIDEO type, its functions, and the {@code video} connector. */
@NullMarked
package io.felucca.media.video;

import org.jspecify.annotations.NullMarked;
