/** Tables and their transactions. A transaction keeps its writes to itself, under our own row and key locks, and the store takes them in one short transaction at commit. So H2 and Derby hold only committed rows, and behave alike. */
@NullMarked
package io.felucca.storage;

import org.jspecify.annotations.NullMarked;
