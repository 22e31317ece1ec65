/** Finding faces and telling whose they are. */
@NullMarked
package io.felucca.media.face;

import org.jspecify.annotations.NullMarked;
