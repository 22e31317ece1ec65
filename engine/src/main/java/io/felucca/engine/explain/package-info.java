/** What EXPLAIN and EXPLAIN ANALYZE say of a continuous query. */
@NullMarked
package io.felucca.engine.explain;

import org.jspecify.annotations.NullMarked;
