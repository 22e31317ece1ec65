/** MOTION: how fast things move from one frame to the next. */
@NullMarked
package io.felucca.media.motion;

import org.jspecify.annotations.NullMarked;
