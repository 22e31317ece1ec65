/** The retained past of a stream. */
@NullMarked
package io.felucca.storage.log;

import org.jspecify.annotations.NullMarked;
