/** The predicate index, and the router that hands each query on a stream just the rows that its filter may keep. */
@NullMarked
package io.felucca.runtime.route;

import org.jspecify.annotations.NullMarked;
