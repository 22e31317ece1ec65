package io.felucca.engine;

import io.felucca.engine.database.Database;
import io.felucca.engine.database.Plugins;
import io.felucca.engine.query.Failures;
import io.felucca.engine.setting.Setting;
import io.felucca.engine.setting.Settings;
import io.felucca.engine.statement.SessionState;
import io.felucca.runtime.time.WallClock;
import io.felucca.session.Session;
import io.felucca.session.SessionFactory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Opens {@code mem:NAME} and {@code file:PATH}. A named database in memory lives until SHUTDOWN; one in a folder closes
 * with its last connection, so that another process can open it.
 */
public final class EmbeddedSessions implements SessionFactory {
    private static final Map<Location, Hosted> IN_THIS_JVM = new HashMap<>();

    private record Hosted(Database database, Set<EmbeddedSession> sessions) {}

    /** Also the lock for itself and for each set of sessions. */
    private final Map<Location, Hosted> databases;

    private final WallClock clock;
    private final Supplier<Plugins> plugins;

    /** All factories made this way share their databases. */
    public EmbeddedSessions() {
        this.databases = IN_THIS_JVM;
        this.clock = WallClock.system();
        this.plugins = Plugins::load;
    }

    /** A factory with databases of its own, on a clock and with plug-ins of the caller's choice. */
    public EmbeddedSessions(WallClock clock, Plugins plugins) {
        this.databases = new HashMap<>();
        this.clock = clock;
        this.plugins = () -> plugins;
    }

    @Override
    public boolean accepts(String location) {
        return location.startsWith(Location.MEMORY) || location.startsWith(Location.FILE);
    }

    @Override
    public List<String> options() {
        return Settings.urlOptions();
    }

    @Override
    public Session open(String location, Map<String, String> options) {
        try {
            return open(Location.of(location), Settings.ofUrl(options));
        } catch (RuntimeException | LinkageError e) {
            throw Failures.of(e);
        }
    }

    private Session open(Location location, Settings settings) {
        String store = settings.isGiven(Setting.STORE) ? settings.get(Setting.STORE) : null;
        synchronized (databases) {
            Hosted hosted = databases.computeIfAbsent(
                    location,
                    absent ->
                            new Hosted(new Database(location.folder(), store, plugins.get(), clock), new HashSet<>()));
            Database database = hosted.database();
            if (store != null) {
                database.tables().requireStore(store);
            }
            Settings initial =
                    settings.with(Setting.STORE, database.tables().store()).asInitial();
            EmbeddedSession session = new EmbeddedSession(
                    new SessionState(database, initial, () -> shutDown(location, hosted)),
                    closed -> closed(location, hosted, closed));
            hosted.sessions().add(session);
            return session;
        }
    }

    private void closed(Location location, Hosted hosted, EmbeddedSession session) {
        synchronized (databases) {
            hosted.sessions().remove(session);
            if (hosted.sessions().isEmpty() && !location.outlivesConnections() && databases.remove(location, hosted)) {
                hosted.database().close();
            }
        }
    }

    /** Holds the lock throughout, so that whoever connects next finds the folder free. */
    private void shutDown(Location location, Hosted hosted) {
        // A second SHUTDOWN must not wait for the lock below: the first is waiting for that statement to end.
        if (!hosted.database().stop()) {
            return;
        }
        synchronized (databases) {
            if (databases.remove(location, hosted)) {
                hosted.sessions().forEach(EmbeddedSession::abort);
                hosted.database().close();
            }
        }
    }
}
