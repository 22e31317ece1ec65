/** The {@code felucca} command and its subcommands. */
@NullMarked
package io.felucca.cli;

import org.jspecify.annotations.NullMarked;
