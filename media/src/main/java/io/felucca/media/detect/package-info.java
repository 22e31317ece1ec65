/** What all detectors share: boxes, and the rows that SQL gets for them. */
@NullMarked
package io.felucca.media.detect;

import org.jspecify.annotations.NullMarked;
