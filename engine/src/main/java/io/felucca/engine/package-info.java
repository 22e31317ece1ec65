/** Opens databases in this JVM, and the sessions on them. */
@NullMarked
package io.felucca.engine;

import org.jspecify.annotations.NullMarked;
