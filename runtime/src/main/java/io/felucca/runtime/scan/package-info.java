/** How stored rows are asked for and handed over: the terms that storage and finite queries share. */
@NullMarked
package io.felucca.runtime.scan;

import org.jspecify.annotations.NullMarked;
