/** Work that several queries have in common, and that only the first to need it does. */
@NullMarked
package io.felucca.runtime.share;

import org.jspecify.annotations.NullMarked;
