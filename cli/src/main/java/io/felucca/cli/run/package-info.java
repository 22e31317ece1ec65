/** Runs statements one after another while earlier continuous queries go on printing. */
@NullMarked
package io.felucca.cli.run;

import org.jspecify.annotations.NullMarked;
