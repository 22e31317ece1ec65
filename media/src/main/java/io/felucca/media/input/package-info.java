/** What the media connectors and the functions that load files have in common. */
@NullMarked
package io.felucca.media.input;

import org.jspecify.annotations.NullMarked;
