/** The aggregate functions, for finite and continuous queries alike. No result depends on the order of the rows unless SQL says it may. */
@NullMarked
package io.felucca.runtime.accumulator;

import org.jspecify.annotations.NullMarked;
