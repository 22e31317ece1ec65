/** OBJECT_SCORE: finding one picture inside another. */
@NullMarked
package io.felucca.media.keypoints;

import org.jspecify.annotations.NullMarked;
