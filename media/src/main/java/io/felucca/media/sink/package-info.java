/** Writing media values as files. */
@NullMarked
package io.felucca.media.sink;

import org.jspecify.annotations.NullMarked;
