/** Runs one query's operators: merges its streams by time, moves its clock and numbers its steps. */
@NullMarked
package io.felucca.runtime.flow;

import org.jspecify.annotations.NullMarked;
