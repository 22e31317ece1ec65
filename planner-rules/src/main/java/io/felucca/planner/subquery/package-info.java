/** Turns subqueries, LATERAL, UNNEST and table functions into joins that can be kept current. */
@NullMarked
package io.felucca.planner.subquery;

import org.jspecify.annotations.NullMarked;
