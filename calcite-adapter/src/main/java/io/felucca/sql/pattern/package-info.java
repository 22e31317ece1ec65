/** Compiles a {@code MATCH_RECOGNIZE} for the runtime's matcher, for finite and continuous plans alike. */
@NullMarked
package io.felucca.sql.pattern;

import org.jspecify.annotations.NullMarked;
