/** From the text of a cell to a value, in the spellings that people use, with no guessing where two readings exist. */
@NullMarked
package io.felucca.connectors.cell;

import org.jspecify.annotations.NullMarked;
