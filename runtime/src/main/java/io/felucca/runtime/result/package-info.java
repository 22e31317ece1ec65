/** Holds a query's changes until they are read, in memory and then on disk. */
@NullMarked
package io.felucca.runtime.result;

import org.jspecify.annotations.NullMarked;
