/** Plans UPDATE, DELETE and MERGE as finite queries that say what to do to each row, so that they have the meaning of any other query, whichever store holds the table. */
@NullMarked
package io.felucca.sql.modify;

import org.jspecify.annotations.NullMarked;
