/** Validates a parsed query against the catalog and converts it to a relational tree. */
@NullMarked
package io.felucca.sql.analyze;

import org.jspecify.annotations.NullMarked;
