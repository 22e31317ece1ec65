/** Types, values and columnar batches: the data that passes between the driver, the engine and plug-ins. */
@NullMarked
package io.felucca.api;

import org.jspecify.annotations.NullMarked;
