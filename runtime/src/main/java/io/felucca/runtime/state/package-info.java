/** The containers that operators keep rows and keys in: primitive arrays that know their size. */
@NullMarked
package io.felucca.runtime.state;

import org.jspecify.annotations.NullMarked;
