/** Views, derived streams, materialized views, sinks and named queries: what belongs to a database and is made of a query. */
@NullMarked
package io.felucca.engine.named;

import org.jspecify.annotations.NullMarked;
