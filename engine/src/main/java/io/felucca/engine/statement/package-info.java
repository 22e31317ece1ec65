/** Plans and runs each kind of statement for a session. */
@NullMarked
package io.felucca.engine.statement;

import org.jspecify.annotations.NullMarked;
