/** What a statement's names can refer to. */
@NullMarked
package io.felucca.sql.catalog;

import org.jspecify.annotations.NullMarked;
