/** Results as tables, CSV and JSON Lines. */
@NullMarked
package io.felucca.cli.print;

import org.jspecify.annotations.NullMarked;
