/** Felucca's types as Calcite sees them. */
@NullMarked
package io.felucca.sql.types;

import org.jspecify.annotations.NullMarked;
