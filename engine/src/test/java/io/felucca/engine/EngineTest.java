package io.felucca.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.engine.database.Plugins;
import io.felucca.spi.Plugin;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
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

    /** Spins until another thread has made something true, or the test's timeout interrupts it. */
    static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
            Thread.onSpinWait();
        }
    }

    @AfterEach
    final void shutDown() {
        if (client.session().isOpen()) {
            client.run("SHUTDOWN");
        }
        client.close();
    }
}
