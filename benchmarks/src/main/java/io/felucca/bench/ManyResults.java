package io.felucca.bench;

import io.felucca.jdbc.ContinuousResultSet;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Reads many continuous results on one thread, by polling each in turn. */
final class ManyResults {
    /** Takes the present row of the result with this number. */
    interface RowReader {
        void read(int number, ResultSet row) throws SQLException;
    }

    /** The pause before each round, for each result, so that polling in vain does not take a core. */
    private static final long PAUSE_NANOS = 2000;

    private ManyResults() {}

    /** Returns once it has read all that the results held when the latch opened. */
    static void readAll(List<ContinuousResultSet> results, CountDownLatch flushed, RowReader reader)
            throws SQLException, InterruptedException {
        for (boolean last = false; !last; ) {
            last = flushed.await(results.size() * PAUSE_NANOS, TimeUnit.NANOSECONDS);
            for (int number = 0; number < results.size(); number++) {
                ContinuousResultSet result = results.get(number);
                while (result.poll(Duration.ZERO)) {
                    reader.read(number, result);
                }
            }
        }
    }
}
