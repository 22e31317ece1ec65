/** Reading CSV files as people save them: their encoding, layout and records. */
@NullMarked
package io.felucca.connectors.csv;

import org.jspecify.annotations.NullMarked;
