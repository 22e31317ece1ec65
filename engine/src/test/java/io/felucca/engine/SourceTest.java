package io.felucca.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.session.Cursor;
import io.felucca.session.Warning;
import org.junit.jupiter.api.Test;

class SourceTest extends EngineTest {
    @Test
    void eachQueryReadsTheWholeSourceAndSumsUpWhatItSetAside() {
        create("s", " AS ts - INTERVAL '0.01' SECOND", "times = '50 45 bad 70 20 null 55 61'");
        for (int pass = 0; pass < 2; pass++) {
            Cursor query = client.open("SELECT v FROM s");
            assertThat(Client.read(query, 99)).containsExactly("1 +@45", "0 +@50", "7 +@61", "3 +@70");
            assertThat(query.takeWarnings())
                    .map(Warning::message)
                    .satisfiesExactly(
                            late -> assertThat(late).contains("2 late rows", "record 4", "A delay of 50 ms"),
                            bad -> assertThat(bad).contains("2 bad records"));
        }
        assertThat(client.rows("SELECT origin, reason FROM sys.dead_letters WHERE query_id = 1"))
                .containsExactlyInAnyOrder("record 2 invalid", "record 5 invalid", "record 4 late", "record 6 late");
        assertThat(plugin.openReaders).hasValue(0);
    }

    @Test
    void withLateFailTheQueryFailsAfterTheRowsBeforeTheLateOne() {
        create("s", "", "times = '10 20 5 30', late = 'fail'");
        Cursor query = client.open("SELECT v FROM s");
        assertThat(Client.read(query, 2)).containsExactly("0 +@10", "1 +@20");
        assertThat(Client.failure(() -> Client.read(query, 1)))
                .startsWith("22000")
                .contains("record 2");
        assertThat(plugin.openReaders).hasValue(0);
    }

    @Test
    void withNoWatermarkRowsAreStampedOnArrival() {
        client.run("CREATE STREAM s WITH (connector = 'numbers', times = '9 3')");
        assertThat(client.rows("SELECT * FROM s")).containsExactly("0 9 +@1000000", "1 3 +@1000000");
    }

    @Test
    void aSourceIsReadNoFasterThanItsResult() {
        create("s", "", "count = 1000000000");
        Cursor query = client.open("SELECT v FROM s");
        await(() -> client.rows("SELECT waiting_for FROM sys.queries").get(0).startsWith("its reader"));
        client.run("FLUSH");
        assertThat(plugin.recordsRead.get()).isLessThan(500_000);
        assertThat(client.rows("SELECT spilled_bytes FROM sys.queries")).containsExactly("0");
        assertThat(Client.read(query, 600_000)).element(599_999).isEqualTo("599999 +@599999");
        query.close();
    }

    @Test
    void twoSourcesAreMergedByTimeInBoundedMemory() {
        create("a", "", "count = 300000");
        create("b", "", "count = 300000");
        assertThat(client.rows("SELECT a.v FROM a [NOW], b [NOW] WHERE a.v = b.v AND a.v = 299999"
                        + " OPTIONS (max_state = '1 MB')"))
                .containsExactly("299999 +@299999");
    }

    @Test
    void aSourceKeepsStepWithALiveStream() {
        create("f", "", "count = 5000");
        client.run("CREATE STREAM s (v INT, ts BIGINT, WATERMARK FOR ts)");
        Cursor query = client.open("SELECT ISTREAM(f.v) FROM f [ROWS 1], s [RANGE 2 MILLISECONDS] WHERE f.v = s.v");
        client.run("INSERT INTO s VALUES (3500, 3499), (0, 3600)");
        assertThat(client.flushed(query)).containsExactly("3500 +@3500");
        assertThat(plugin.recordsRead.get()).isLessThan(5000);
    }

    @Test
    void itsHistoryLoadsATableAndItTakesNoInput() {
        create("s", "", "times = '1 2 bad'");
        client.run("CREATE TABLE t (v INT, at TIMESTAMP)");
        assertThat(client.run("INSERT INTO t SELECT v, ROWTIME FROM s [HISTORY]")
                        .warnings())
                .hasSize(1);
        assertThat(client.rows("SELECT * FROM t")).containsExactly("0 1", "1 2");
        for (String sql : new String[] {"INSERT INTO s VALUES (1, 1)", "ADVANCE STREAM s TO 5", "CLOSE STREAM s"}) {
            assertThat(client.error(sql)).startsWith("42000").contains("its connector");
        }
    }

    private void create(String name, String delay, String options) {
        client.run("CREATE STREAM " + name + " (v INT, ts BIGINT, WATERMARK FOR ts" + delay
                + ") WITH (connector = 'numbers', max_ahead = 'off', " + options + ")");
    }
}
