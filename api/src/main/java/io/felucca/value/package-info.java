/** Converting, ordering, measuring and printing single values. Internal: shared by the driver, the engine and plug-ins. */
@NullMarked
package io.felucca.value;

import org.jspecify.annotations.NullMarked;
