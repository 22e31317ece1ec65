/** Runs the calls that take long, such as a detector's: on all cores, and once for all of a database's queries. */
@NullMarked
package io.felucca.runtime.costly;

import org.jspecify.annotations.NullMarked;
