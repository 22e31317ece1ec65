/** Streams: what they accept, and the single order in which they release it. */
@NullMarked
package io.felucca.engine.stream;

import org.jspecify.annotations.NullMarked;
