/** The costs of a continuous plan, which are rates and state. */
@NullMarked
package io.felucca.planner.cost;

import org.jspecify.annotations.NullMarked;
