package io.felucca.connectors.csv;

import java.util.List;

/**
 * Where a file's table is, and how it is written.
 *
 * @param headerLine the line on which the header starts, or 0 if there is none
 * @param names the header's cells, up to the last column that is in use
 * @param padded whether cells are set off by spaces, as in {@code a, b, c}, which then are not part of them
 * @param quotesText whether all text is in quotes, so that a bare {@code NA} is not text
 */
record Layout(Records.Dialect dialect, long headerLine, List<String> names, boolean padded, boolean quotesText) {
    /** The records that follow the header. */
    Records open(TextFile file) {
        Records records = new Records(file, dialect);
        try {
            records.skipThrough(headerLine);
            return records;
        } catch (RuntimeException e) {
            records.close();
            throw e;
        }
    }

    /** Whether a record has a cell for each column, and nothing in any further ones. */
    boolean fits(Cells cells) {
        return cells.count() == names.size() || (cells.count() > names.size() && cells.width() <= names.size());
    }
}
