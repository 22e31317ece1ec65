package io.felucca.engine.named;

import io.felucca.engine.definition.Registry;
import io.felucca.engine.definition.StoredText;
import io.felucca.engine.setting.Settings;
import io.felucca.session.Cancellation;
import io.felucca.sql.parse.Statement;
import io.felucca.storage.definition.ObjectName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The sinks. Safe for many threads. */
final class Sinks implements Registry.Keeper {
    private final Surroundings database;
    private final Map<String, NamedSink> sinks = new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

    Sinks(Surroundings database) {
        this.database = database;
    }

    @Nullable
    NamedSink get(String name) {
        return sinks.get(name);
    }

    List<NamedSink> all() {
        return List.copyOf(sinks.values());
    }

    void create(String sql, Statement.CreateSink create, Settings settings) {
        StoredText text = new StoredText().put("sql", sql).putSettings(settings);
        NamedSink sink = new NamedSink(database, create, settings, text);
        sink.define().check();
        database.registry().put(ObjectName.of(sink.relation()), text, List.of());
        sinks.put(create.name().name(), sink);
    }

    @Override
    public void restore(String name, StoredText text) {
        Statement.CreateSink create = text.statement("sql", Statement.CreateSink.class, database.catalog());
        sinks.put(name, new NamedSink(database, create, text.settings(), text));
    }

    @Override
    public void remove(String name, Cancellation cancellation) {
        Objects.requireNonNull(sinks.remove(name)).close();
    }
}
