/** UNION, INTERSECT and EXCEPT. */
@NullMarked
package io.felucca.runtime.set;

import org.jspecify.annotations.NullMarked;
