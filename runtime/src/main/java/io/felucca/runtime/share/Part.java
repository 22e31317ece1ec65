package io.felucca.runtime.share;

import java.util.List;

/** One query's part in the work of one of its operators. */
interface Part {
    /** The queries that do this work together, this one among them. */
    List<Long> queries();

    /** How many of its input rows another query had already done the work for. */
    long reusedRows();
}
