/** Guarded access to FFmpeg, which reads only the bytes or the camera that it is given, and prints nothing. */
@NullMarked
package io.felucca.media.ffmpeg;

import org.jspecify.annotations.NullMarked;
