/** What is measured of operators while they run. */
@NullMarked
package io.felucca.runtime.measure;

import org.jspecify.annotations.NullMarked;
