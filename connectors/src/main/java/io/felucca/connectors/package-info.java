/** Connectors that feed streams from outside. */
@NullMarked
package io.felucca.connectors;

import org.jspecify.annotations.NullMarked;
