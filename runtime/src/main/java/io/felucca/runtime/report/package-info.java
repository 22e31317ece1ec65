/** The operators that shape an answer's changes into what a result reports. */
@NullMarked
package io.felucca.runtime.report;

import org.jspecify.annotations.NullMarked;
