/** Turns expressions into Java source, and compiles it with Janino. */
@NullMarked
package io.felucca.sql.codegen;

import org.jspecify.annotations.NullMarked;
