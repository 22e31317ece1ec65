/** Measures the similarity index. */
@NullMarked
package io.felucca.bench.nearest;

import org.jspecify.annotations.NullMarked;
