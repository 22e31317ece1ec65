package io.felucca.engine;

import io.felucca.engine.database.Plugins;
import io.felucca.spi.Plugin;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Gives each test a database of its own, on a clock that stands at 1,000,000 until the test moves it. */
@Timeout(30)
abstract class EngineTest {
    static final long START = 1_000_000;

    final ManualClock clock = new ManualClock(START);
    final TestPlugin plugin = new TestPlugin();
    final EmbeddedSessions sessions = new EmbeddedSessions(clock, Plugins.of(List.<Plugin>of(plugin)));
    final Client client = connect("mem:test", Map.of());

    final Client connect(String location, Map<String, String> options) {
        return new Client(sessions.open(location, options));
    }

    @AfterEach
    final void shutDown() {
        if (client.session().isOpen()) {
            client.run("SHUTDOWN");
        }
        client.close();
    }
}
