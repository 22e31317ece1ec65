package io.felucca.bench;

import io.felucca.jdbc.ContinuousResultSet;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Reads many continuous results on one thread, by polling each in turn. */
final class ManyResults {
    /** Takes the present row of the result with this number. */
    interface RowReader {
        void read(int number, ResultSet row) throws SQLException;
    }

    /** The pause after each round, for each result, so that polling in vain does not take a core. */
    private static final long PAUSE_NANOS = 2000;

    private ManyResults() {}

    /** Returns once every result has ended. */
    static void readAll(List<ContinuousResultSet> results, RowReader reader) throws SQLException {
        while (true) {
            int open = 0;
            for (int number = 0; number < results.size(); number++) {
                ContinuousResultSet result = results.get(number);
                while (result.poll(Duration.ZERO)) {
                    reader.read(number, result);
                }
                open += result.hasEnded() ? 0 : 1;
            }
            if (open == 0) {
                return;
            }
            LockSupport.parkNanos(open * PAUSE_NANOS);
        }
    }
}
