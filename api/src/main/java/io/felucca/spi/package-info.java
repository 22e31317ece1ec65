/** What a plug-in implements to add types, functions and connectors. */
@NullMarked
package io.felucca.spi;

import org.jspecify.annotations.NullMarked;
