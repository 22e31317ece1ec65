/** Running queries, and their cursors. */
@NullMarked
package io.felucca.engine.query;

import org.jspecify.annotations.NullMarked;
