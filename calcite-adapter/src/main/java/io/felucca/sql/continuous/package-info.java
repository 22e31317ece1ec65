/** Turns a query that reads a stream into a plan for the runtime. */
@NullMarked
package io.felucca.sql.continuous;

import org.jspecify.annotations.NullMarked;
