/** The similarity index: it finds the rows that may be like a value, from the points that a plug-in gives to values. */
@NullMarked
package io.felucca.runtime.nearest;

import org.jspecify.annotations.NullMarked;
