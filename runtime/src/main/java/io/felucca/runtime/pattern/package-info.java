/** Finds row patterns, for {@code MATCH_RECOGNIZE}: one matcher, and the operators that feed it streams and windows. */
@NullMarked
package io.felucca.runtime.pattern;

import org.jspecify.annotations.NullMarked;
