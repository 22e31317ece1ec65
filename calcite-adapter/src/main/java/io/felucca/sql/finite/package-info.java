/** Plans and runs finite queries: those over tables, stream histories and system tables. */
@NullMarked
package io.felucca.sql.finite;

import org.jspecify.annotations.NullMarked;
