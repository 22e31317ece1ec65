/** The interfaces that generated code implements, and that operators call. */
@NullMarked
package io.felucca.runtime.code;

import org.jspecify.annotations.NullMarked;
