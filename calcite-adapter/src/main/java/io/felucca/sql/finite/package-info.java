/**
 * Plans and runs finite queries: those over tables, stream histories and system tables.
 *
 * <p>They run on a few operators of our own, which pull batches and use the same generated expressions as continuous
 * queries. Calcite's enumerable operators have their own ideas of NaN, overflow and sums, and can be neither cancelled
 * nor held to a memory limit. Planning is one pass from the top of the tree, which carries predicates and the set of
 * needed columns down to the scans. A subquery stays a function of the values it takes from outside, so it has exactly
 * SQL's meaning wherever it stands, and a hash table under it keeps repeated calls cheap.
 */
@NullMarked
package io.felucca.sql.finite;

import org.jspecify.annotations.NullMarked;
