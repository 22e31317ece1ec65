/** Runs SQL on stored tables and outside schemas, by joining the parser and the finite executor to the storage. */
@NullMarked
package io.felucca.engine.table;

import org.jspecify.annotations.NullMarked;
