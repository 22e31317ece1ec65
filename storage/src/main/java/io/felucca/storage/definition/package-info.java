/** What a database remembers about its tables, indexes, outside schemas and streams, and the folder that keeps it. */
@NullMarked
package io.felucca.storage.definition;

import org.jspecify.annotations.NullMarked;
