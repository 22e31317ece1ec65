package io.felucca.engine.statement;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.engine.database.Database;
import io.felucca.engine.database.Extensions;
import io.felucca.engine.definition.Registry;
import io.felucca.engine.model.StoredModels;
import io.felucca.engine.query.ContinuousQuery;
import io.felucca.engine.stream.StreamDefinition;
import io.felucca.session.Cancellation;
import io.felucca.session.Relation;
import io.felucca.spi.Routine;
import io.felucca.sql.analyze.Analyzer;
import io.felucca.sql.extension.JavaFunction;
import io.felucca.sql.extension.JavaType;
import io.felucca.sql.extension.Signatures;
import io.felucca.sql.extension.UnavailableFunction;
import io.felucca.sql.parse.Name;
import io.felucca.sql.parse.Position;
import io.felucca.sql.parse.Statement;
import io.felucca.storage.definition.ObjectName;
import io.felucca.value.Texts;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Creates and drops functions and types, and drops models, as part of a change to the catalog. */
final class ExtensionDefinition {
    /** Drops a stream or table, with whatever uses it. */
    private final Consumer<Relation> dropRelation;

    private final Database database;
    private final Extensions extensions;
    private final Registry registry;

    ExtensionDefinition(Database database, Consumer<Relation> dropRelation) {
        this.database = database;
        this.dropRelation = dropRelation;
        this.extensions = database.extensions();
        this.registry = database.registry();
    }

    void create(Statement.CreateFunction create) {
        Name name = create.name();
        ObjectName object = new ObjectName(Extensions.FUNCTION, name.name());
        name.requirePublic();
        if (Analyzer.isBuiltIn(name.name())) {
            throw name.position()
                    .error(SqlState.ALREADY_EXISTS, "the function " + name + " is built in. Choose another name.");
        } else if (registry.has(object) && create.ifNotExists()) {
            return;
        } else if (registry.has(object) && !create.replace()) {
            throw name.position()
                    .error(SqlState.ALREADY_EXISTS, "there is already a function " + name + ". Use CREATE OR REPLACE.");
        }
        JavaFunction function =
                new JavaFunction(name.name(), create.className(), create.deterministic(), extensions.javaTypes());
        List<Routine> overloads = at(create.classPosition(), function::routines);
        requireSameSignatures(object, overloads);
        extensions.put(function, overloads);
    }

    /** The definitions that call a function have columns whose types stem from its own. */
    private void requireSameSignatures(ObjectName function, List<Routine> overloads) {
        List<ObjectName> users = registry.usersOf(function);
        List<String> signatures = overloads.stream().map(Signatures::text).toList();
        for (Routine old : extensions.routinesOf(function)) {
            if (!users.isEmpty()
                    && !(old instanceof UnavailableFunction)
                    && !signatures.contains(Signatures.text(old))) {
                throw new FeluccaException(
                        SqlState.IN_USE,
                        function + " is in use by " + users.get(0) + ", so its new class must also have "
                                + Signatures.text(old));
            }
        }
    }

    void create(Statement.CreateType create) {
        Name name = create.name();
        if (database.catalog().types().stream().anyMatch(type -> type.name().equalsIgnoreCase(name.name()))) {
            if (create.ifNotExists()) {
                return;
            }
            throw name.position().error(SqlState.ALREADY_EXISTS, "there is already a type " + name);
        }
        List<JavaType> earlier = extensions.javaTypes();
        JavaType type = at(create.classPosition(), () -> JavaType.load(name.name(), create.className(), earlier));
        for (JavaType other : earlier) {
            if (other.javaClass().equals(type.javaClass())) {
                throw create.classPosition()
                        .error(SqlState.ALREADY_EXISTS, "this class is already the type " + other.name());
            }
        }
        extensions.put(name.name(), type);
    }

    /** Returns false if there is no such function, type or model. */
    boolean drop(Statement.Drop drop, Cancellation cancellation) {
        String kind = switch (drop.kind()) {
            case TYPE -> Extensions.TYPE;
            case MODEL -> StoredModels.KIND;
            default -> Extensions.FUNCTION;
        };
        return drop.name().schema().equalsIgnoreCase(Relation.PUBLIC)
                && drop(new ObjectName(kind, drop.name().name()), drop.cascade(), cancellation);
    }

    private boolean drop(ObjectName object, boolean cascade, Cancellation cancellation) {
        if (!registry.has(object)) {
            return false;
        }
        boolean isType = object.kind().equals(Extensions.TYPE);
        List<Relation> holders = isType ? holdersOf(object.name()) : List.of();
        List<String> madeOfIt = isType ? extensions.typesMadeOf(object.name()) : List.of();
        Predicate<String> names = extensions.mentionOf(object);
        if (!cascade) {
            registry.requireUnused(object);
            requireUnused(object, holders.stream().map(ObjectName::of), "drop that too, with its rows");
            requireUnused(object, madeOfIt.stream().map(type -> "type " + type), "drop that too");
            requireUnused(
                    object, withDefault(names).map(relation -> "a DEFAULT of " + relation), "let that default fail");
            requireUnused(
                    object,
                    running(names).map(query -> "query " + query.queryId() + ", " + Texts.quote(query.sql())),
                    "end that query with an error");
        }
        madeOfIt.forEach(type -> drop(new ObjectName(Extensions.TYPE, type), true, cancellation));
        registry.dropUsersOf(object, cancellation);
        if (isType) {
            // Some of the holders may have gone already, as users of the type or of each other.
            for (List<Relation> left = holdersOf(object.name()); !left.isEmpty(); left = holdersOf(object.name())) {
                dropRelation.accept(left.get(0));
            }
        }
        registry.drop(object, true, cancellation);
        running(names).forEach(query -> query.fail(new FeluccaException(SqlState.NOT_FOUND, object + " was dropped")));
        return true;
    }

    private static void requireUnused(ObjectName object, Stream<?> users, String remedy) {
        Optional<?> first = users.findFirst();
        if (first.isPresent()) {
            throw new FeluccaException(
                    SqlState.IN_USE, object + " is in use by " + first.get() + ". Add CASCADE to " + remedy + ".");
        }
    }

    /** The streams and tables that have a column of a type. */
    private List<Relation> holdersOf(String type) {
        String name = type.toUpperCase(Locale.ROOT);
        return database.catalog().relations().stream()
                .filter(relation -> relation.fields().stream().anyMatch(field -> Signatures.holds(field.type(), name)))
                .toList();
    }

    private Stream<ContinuousQuery> running(Predicate<String> sql) {
        return database.queries().reading(relation -> true).stream().filter(query -> sql.test(query.sql()));
    }

    private Stream<ObjectName> withDefault(Predicate<String> sql) {
        Stream<Relation> streams = database.catalog().streams().stream()
                .map(stream -> stream.definition())
                .filter(stream -> !stream.defaults().isEmpty() && sql.test(stream.sql()))
                .map(StreamDefinition::relation);
        return Stream.concat(streams, database.tables().withDefault(text -> sql.test("DEFAULT " + text)).stream())
                .map(ObjectName::of);
    }

    private static <T> T at(Position position, Supplier<T> work) {
        try {
            return work.get();
        } catch (FeluccaException e) {
            throw e.at(position.toString());
        }
    }
}
