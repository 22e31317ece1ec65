/** The JDBC driver. Applications reach it through {@code java.sql}, and {@code ContinuousResultSet} for the rest. */
@NullMarked
package io.felucca.jdbc;

import org.jspecify.annotations.NullMarked;
