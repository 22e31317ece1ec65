/** Functions that make an image of other images. */
@NullMarked
package io.felucca.media.transform;

import org.jspecify.annotations.NullMarked;
