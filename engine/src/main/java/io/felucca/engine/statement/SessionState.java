package io.felucca.engine.statement;

import io.felucca.engine.database.Database;
import io.felucca.engine.database.Writes;
import io.felucca.engine.setting.Settings;
import io.felucca.session.Cursor;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What statements read and change of their connection. */
public final class SessionState {
    private final Database database;
    private final Writes writes;
    private final Runnable shutdown;
    private final Set<Cursor> cursors = ConcurrentHashMap.newKeySet();
    private volatile Settings settings;

    /** {@code shutdown} is what SHUTDOWN does. */
    public SessionState(Database database, Settings settings, Runnable shutdown) {
        this.database = database;
        this.writes = new Writes(database);
        this.settings = settings;
        this.shutdown = shutdown;
    }

    public Database database() {
        return database;
    }

    public Writes writes() {
        return writes;
    }

    public void closeCursors() {
        List.copyOf(cursors).forEach(Cursor::close);
    }

    Settings settings() {
        return settings;
    }

    void setSettings(Settings settings) {
        this.settings = settings;
    }

    void shutDown() {
        shutdown.run();
    }

    void opened(Cursor cursor) {
        cursors.add(cursor);
    }

    void closed(Cursor cursor) {
        cursors.remove(cursor);
    }
}
