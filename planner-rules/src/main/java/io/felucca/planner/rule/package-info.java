/** The rewrites of a continuous query, one to a class, and the order in which they run. */
@NullMarked
package io.felucca.planner.rule;

import org.jspecify.annotations.NullMarked;
