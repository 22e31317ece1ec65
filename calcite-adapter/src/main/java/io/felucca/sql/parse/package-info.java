/** Turns SQL text into statements. */
@NullMarked
package io.felucca.sql.parse;

import org.jspecify.annotations.NullMarked;
