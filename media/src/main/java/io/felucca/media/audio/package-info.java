/** The AUDIO type, its functions and the audio connector. */
@NullMarked
package io.felucca.media.audio;

import org.jspecify.annotations.NullMarked;
