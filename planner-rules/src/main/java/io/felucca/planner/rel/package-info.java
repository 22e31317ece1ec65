/** The relational nodes that streams add to Calcite's, and what the planner can tell about a tree of them. */
@NullMarked
package io.felucca.planner.rel;

import org.jspecify.annotations.NullMarked;
