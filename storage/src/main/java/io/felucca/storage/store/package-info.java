/** Keeps committed rows in H2 or Derby. All names in the SQL here are generated, and all values are bound. */
@NullMarked
package io.felucca.storage.store;

import org.jspecify.annotations.NullMarked;
