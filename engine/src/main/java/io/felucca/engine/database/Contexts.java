package io.felucca.engine.database;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.engine.definition.Registry;
import io.felucca.engine.definition.StoredText;
import io.felucca.engine.query.Queries;
import io.felucca.engine.stream.Sequence;
import io.felucca.runtime.schedule.Inbox;
import io.felucca.session.Cancellation;
import io.felucca.session.Relation;
import io.felucca.storage.MaterializedRows;
import io.felucca.storage.definition.ObjectName;
import io.felucca.value.BatchCodec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * A database's contexts. Each is a table of one row and one column that lives in memory, so a change is a commit to the
 * queries that read it. Safe for many threads.
 */
public final class Contexts implements Registry.Keeper {
    private static final String VALUE = "value";

    private record Context(Relation relation, MaterializedRows rows) {}

    private final Registry registry;
    private final Sequence sequence;
    private final Queries queries;
    private final ConcurrentNavigableMap<String, Context> contexts =
            new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

    Contexts(Registry registry, Sequence sequence, Queries queries) {
        this.registry = registry;
        this.sequence = sequence;
        this.queries = queries;
        registry.register(Relation.Kind.CONTEXT.word(), this);
    }

    /** A context's type, or null if it has had no value. */
    public @Nullable Type typeOf(String name) {
        Context context = contexts.get(name);
        return context == null ? null : context.relation().fields().get(0).type();
    }

    List<Relation> relations() {
        return contexts.values().stream().map(Context::relation).toList();
    }

    MaterializedRows rowsOf(Relation context) {
        return Objects.requireNonNull(contexts.get(context.name())).rows();
    }

    /** Makes a context with the one value in a batch, as part of a change to the catalog. */
    public void create(String name, Batch value) {
        registry.put(nameOf(name), new StoredText().put(VALUE, encode(value)), List.of());
        add(name, value);
    }

    /**
     * Gives a context the one value in a batch of its type. It is stored before any query sees it.
     *
     * @return the inboxes of the queries that read the context
     */
    public synchronized List<Inbox> change(String name, Batch value) {
        MaterializedRows rows = Objects.requireNonNull(contexts.get(name)).rows();
        Batch changes = new Batch(value.types(), 2);
        changes.copyRow(changes.addChange(Op.DELETE, Batch.NO_TIME, 0), rows.rows(), 0);
        changes.copyRow(changes.addChange(Op.INSERT, Batch.NO_TIME, 0), value, 0);
        if (changes.column(0).sameValue(0, changes.column(0), 1)) {
            return List.of();
        }
        registry.amend(nameOf(name), text -> text.put(VALUE, encode(value)));
        synchronized (sequence) {
            return queries.deliver(rows.apply(changes, 0, 2));
        }
    }

    private void add(String name, Batch value) {
        List<Field> fields = List.of(new Field(name, value.column(0).type(), true));
        Relation relation = new Relation(Relation.PUBLIC, name, Relation.Kind.CONTEXT, fields, List.of(), List.of());
        MaterializedRows rows = new MaterializedRows(relation);
        Batch insert = new Batch(value.types(), 1);
        insert.copyRow(insert.addChange(Op.INSERT, Batch.NO_TIME, 0), value, 0);
        rows.apply(insert, 0, 1);
        contexts.put(name, new Context(relation, rows));
    }

    private static ObjectName nameOf(String name) {
        return new ObjectName(Relation.Kind.CONTEXT.word(), name);
    }

    private static String encode(Batch value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            BatchCodec.write(value, new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    @Override
    public void restore(String name, StoredText text) {
        try {
            byte[] bytes = Base64.getDecoder().decode(text.get(VALUE));
            add(name, BatchCodec.read(new DataInputStream(new ByteArrayInputStream(bytes))));
        } catch (IOException | IllegalArgumentException e) {
            throw StoredText.damaged();
        }
    }

    @Override
    public void remove(String name, Cancellation cancellation) {
        contexts.remove(name);
    }
}
