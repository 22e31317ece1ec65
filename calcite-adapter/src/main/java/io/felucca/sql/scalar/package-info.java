/** SQL's operators and functions on single values, for generated code to call. No argument is NULL, and every failure is a {@code FeluccaException}. */
@NullMarked
package io.felucca.sql.scalar;

import org.jspecify.annotations.NullMarked;
