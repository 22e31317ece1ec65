/** Cuts SQL text into statements, and remembers where each came from. */
@NullMarked
package io.felucca.cli.script;

import org.jspecify.annotations.NullMarked;
