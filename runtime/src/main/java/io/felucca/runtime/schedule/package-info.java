/** Runs many passive queries on a few threads. */
@NullMarked
package io.felucca.runtime.schedule;

import org.jspecify.annotations.NullMarked;
