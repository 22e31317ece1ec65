/** Single rows of a table, the restrictions that a scan puts on them, and the sharing of their media values. */
@NullMarked
package io.felucca.storage.row;

import org.jspecify.annotations.NullMarked;
