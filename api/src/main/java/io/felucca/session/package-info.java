/** The boundary between the JDBC driver and a database. Internal. Every failure is a {@code FeluccaException}. */
@NullMarked
package io.felucca.session;

import org.jspecify.annotations.NullMarked;
