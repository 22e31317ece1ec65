/** What DDL has defined, other than tables: its stored text, and what it depends on. */
@NullMarked
package io.felucca.engine.definition;

import org.jspecify.annotations.NullMarked;
