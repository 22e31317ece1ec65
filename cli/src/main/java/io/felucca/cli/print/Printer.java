package io.felucca.cli.print;

import java.sql.ResultSet;
import java.sql.SQLException;

/** Prints results, several of which may be open at once, so that no reader could mix them up. Not thread-safe. */
public interface Printer {
    /**
     * Starts to print a result.
     *
     * @param title what tells a continuous result from others; empty for a finite one
     */
    Result open(ResultSet rows, String title) throws SQLException;

    /** One result on its way out. */
    interface Result {
        /** Takes the current row. */
        void row() throws SQLException;

        /** Shows the rows so far, as no more are ready. */
        void flush();

        /**
         * Shows the last rows.
         *
         * @param whole false if the result failed or was cut short
         */
        void end(boolean whole);
    }
}
