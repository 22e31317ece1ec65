/** Describes Calcite's calls of aggregates and of functions with OVER to the runtime, for finite and continuous plans. */
@NullMarked
package io.felucca.sql.aggregate;

import org.jspecify.annotations.NullMarked;
