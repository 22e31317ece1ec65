/** The contract that every operator follows. */
@NullMarked
package io.felucca.runtime.operator;

import org.jspecify.annotations.NullMarked;
