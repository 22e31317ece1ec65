/** Rewrites what changes without a row, the clock and contexts, into nodes whose inputs show those changes. */
@NullMarked
package io.felucca.planner.clock;

import org.jspecify.annotations.NullMarked;
