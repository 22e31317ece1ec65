package io.felucca.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.session.Cursor;
import org.junit.jupiter.api.Test;

class WallClockTest extends EngineTest {
    @Test
    void aRowStampedOnArrivalLeavesItsWindowWithNoFurtherInput() {
        client.run("CREATE STREAM s (v INT)");
        Cursor query = client.open("SELECT v, ROWTIME FROM s [RANGE 1 SECOND]");
        client.run("INSERT INTO s VALUES (1)");
        assertThat(Client.read(query, 1)).containsExactly("1 1000000 +@1000000");

        clock.moveTo(START + 999);
        assertThat(client.flushed(query)).isEmpty();
        clock.moveTo(START + 5000);
        assertThat(Client.read(query, 1)).containsExactly("1 1000000 -@1001000");
    }

    @Test
    void stampsNeverGoBackwards() {
        client.run("CREATE STREAM s (v INT)", "INSERT INTO s VALUES (1)");
        clock.moveTo(START - 500);
        client.run("INSERT INTO s VALUES (2)");
        assertThat(client.rows("SELECT v, ROWTIME FROM s [HISTORY]")).containsExactly("1 1000000", "2 1000000");
    }

    @Test
    void aSilentStreamStampedOnArrivalHoldsNothingBack() {
        client.run(
                "CREATE STREAM a (k INT)",
                "CREATE STREAM b (k INT)",
                "CREATE STREAM e (k INT, ts BIGINT, WATERMARK FOR ts)");
        Cursor both = client.open("SELECT a.k FROM a [ROWS 5], b [ROWS 5] WHERE a.k = b.k");
        Cursor mixed = client.open("SELECT a.k FROM a [ROWS 5], e [ROWS 5] WHERE a.k = e.k");
        client.run("INSERT INTO a VALUES (1)");
        clock.moveTo(START + 10);
        client.run("INSERT INTO b VALUES (1)", "INSERT INTO e VALUES (1, 1000500)");
        assertThat(Client.read(both, 1)).containsExactly("1 +@1000010");

        assertThat(client.flushed(mixed)).isEmpty();
        clock.moveTo(START + 500);
        assertThat(Client.read(mixed, 1)).containsExactly("1 +@1000500");
    }

    @Test
    void aTableCommitIsStampedWithTheWallClock() {
        client.run("CREATE STREAM s (k INT)", "CREATE TABLE t (k INT)");
        Cursor query = client.open("SELECT s.k FROM s [ROWS 5] JOIN t ON s.k = t.k");
        client.run("INSERT INTO s VALUES (1)");
        clock.moveTo(START + 70);
        client.run("INSERT INTO t VALUES (1)");
        assertThat(Client.read(query, 1)).containsExactly("1 +@1000070");
    }

    @Test
    void anIdleStreamStopsHoldingBackTheOthersUntilItSpeaks() {
        client.run(
                "CREATE STREAM a (k INT, ts BIGINT, WATERMARK FOR ts)",
                "CREATE STREAM b (k INT, ts BIGINT, WATERMARK FOR ts) WITH (idle_timeout = '5 seconds')");
        Cursor query = client.open("SELECT a.k FROM a [RANGE 1 MINUTE], b [RANGE 1 MINUTE] WHERE a.k = b.k");
        clock.moveTo(START + 3000);
        client.run("INSERT INTO b VALUES (1, 10), (2, 10)", "INSERT INTO a VALUES (1, 20)");
        clock.moveTo(START + 7999);
        assertThat(client.flushed(query)).isEmpty();
        assertThat(client.rows("SELECT waiting_for FROM sys.queries").get(0)).startsWith("stream b to catch up");

        clock.moveTo(START + 8000);
        assertThat(client.flushed(query)).containsExactly("1 +@20");
        assertThat(client.rows("SELECT state FROM sys.streams WHERE name = 'b'"))
                .containsExactly("idle");

        client.run("INSERT INTO b VALUES (1, 15)", "INSERT INTO a VALUES (2, 30)");
        assertThat(client.flushed(query)).containsExactly("1 +@20");
        clock.moveTo(START + 13_000);
        assertThat(client.flushed(query)).containsExactly("2 +@30");
    }

    @Test
    void aHeartbeatMovesTheWatermarkToTheWallClockLessTheDelay() {
        client.run("CREATE STREAM s (v INT, ts BIGINT, WATERMARK FOR ts AS ts - INTERVAL '2' SECOND)"
                + " WITH (heartbeat = '1 second')");
        Cursor query = client.open("SELECT v FROM s");
        client.run("INSERT INTO s VALUES (1, 1000000)");
        clock.moveTo(START + 1999);
        assertThat(client.flushed(query)).isEmpty();
        clock.moveTo(START + 2000);
        assertThat(client.flushed(query)).containsExactly("1 +@1000000");
        assertThat(client.error("INSERT INTO s VALUES (2, 999999)"))
                .startsWith("22000")
                .contains("2001 ms");
    }

    @Test
    void aRowTooFarAheadIsRefusedOrDivertedAndMovesNoWatermark() {
        client.run(
                "CREATE STREAM strict (ts BIGINT, WATERMARK FOR ts)",
                "CREATE STREAM lenient (ts BIGINT, WATERMARK FOR ts) WITH (late = 'divert', max_ahead = '1 second')");
        assertThat(client.error("INSERT INTO strict VALUES (4600001)"))
                .startsWith("22")
                .contains("max_ahead (1 hour)");
        client.run("INSERT INTO strict VALUES (5), (4600000)");

        assertThat(client.run("INSERT INTO lenient VALUES (1001001), (7), (1001000)")
                        .count()
                        .applyAsLong(0))
                .isEqualTo(2);
        assertThat(client.rows("SELECT reason, data FROM sys.dead_letters")).containsExactly("ahead (1001001)");
    }

    @Test
    void noAlarmOutlivesItsQueryOrItsStream() {
        client.run(
                "CREATE STREAM s (v INT)",
                "CREATE STREAM h (ts BIGINT, WATERMARK FOR ts) WITH (heartbeat = '1 s', idle_timeout = '1 s')");
        Cursor query = client.open("SELECT v FROM s [RANGE 1 DAY]");
        client.run("INSERT INTO s VALUES (1)", "FLUSH", "CLOSE STREAM s", "DROP STREAM h", "FLUSH");
        assertThat(Client.read(query, 2)).hasSize(1);
        assertThat(clock.alarms()).isZero();
    }
}
