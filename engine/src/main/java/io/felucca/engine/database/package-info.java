/** A database: its catalog, its commits and its system tables. */
@NullMarked
package io.felucca.engine.database;

import org.jspecify.annotations.NullMarked;
