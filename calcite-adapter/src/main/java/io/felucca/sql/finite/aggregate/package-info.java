/** The aggregate functions of finite queries. They only ever gain rows, and a result never depends on the order of the rows unless SQL says it may. */
@NullMarked
package io.felucca.sql.finite.aggregate;

import org.jspecify.annotations.NullMarked;
