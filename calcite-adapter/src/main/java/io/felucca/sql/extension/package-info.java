/** Makes functions and types of plain Java classes, for {@code CREATE FUNCTION} and {@code CREATE TYPE}. */
@NullMarked
package io.felucca.sql.extension;

import org.jspecify.annotations.NullMarked;
