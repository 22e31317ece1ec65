/** The one table of settings, however they are given. */
@NullMarked
package io.felucca.engine.setting;

import org.jspecify.annotations.NullMarked;
