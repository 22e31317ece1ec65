package io.felucca.engine.statement;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.engine.database.Database;
import io.felucca.engine.query.ContinuousQuery;
import io.felucca.engine.query.QueryRequest;
import io.felucca.engine.query.Warnings;
import io.felucca.engine.setting.Setting;
import io.felucca.engine.stream.Stream;
import io.felucca.engine.stream.ValueCheck;
import io.felucca.runtime.code.StoredTable;
import io.felucca.runtime.scan.Batches;
import io.felucca.session.Cancellation;
import io.felucca.session.Outcome;
import io.felucca.session.Prepared;
import io.felucca.session.Relation;
import io.felucca.session.Warning;
import io.felucca.sql.analyze.AnalyzedQuery;
import io.felucca.sql.continuous.ContinuousPlan;
import io.felucca.sql.continuous.ContinuousPlanner;
import io.felucca.storage.Mirror;
import io.felucca.value.Footprint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query that reads a live stream. */
final class ContinuousSelect implements Select {
    /** Indexed for a join, a table takes up to three times its own size. */
    private static final int MIRROR_SHARE = 3;

    private static final int CACHE_SHARE = 16;

    private final Planning planning;
    private final ContinuousPlan plan;
    private final List<Prepared.Parameter> parameters;
    private final ValueCheck check;
    private final long maxState;

    ContinuousSelect(AnalyzedQuery analyzed, Planning planning) {
        this.planning = planning;
        this.plan = ContinuousPlanner.plan(analyzed, planning.settings().get(Setting.RETRACT));
        this.parameters = analyzed.parameters();
        this.check = planning.checkOfArguments(parameters);
        this.maxState = planning.settings().get(Setting.MAX_STATE);
    }

    @Override
    public List<Prepared.Parameter> parameters() {
        return parameters;
    }

    @Override
    public List<Field> columns() {
        return plan.fields();
    }

    @Override
    public boolean isContinuous() {
        return true;
    }

    @Override
    public String explanation() {
        return plan.explanation();
    }

    @Override
    public String code() {
        return plan.code();
    }

    @Override
    public Outcome run(Batch arguments, Cancellation cancellation) {
        check.check(arguments);
        Database database = planning.database();
        SessionState session = planning.session();
        Cancellation whileOpen = new Cancellation(0);
        QueryRequest request = request(arguments, cancellation, whileOpen);
        ContinuousQuery query = database.queries().start(request, closed -> {
            whileOpen.cancel();
            session.closed(closed);
        });
        session.opened(query);
        // A DROP or SHUTDOWN fails the queries that it finds, and this one may have started just too late for that.
        if (!database.isOpen()) {
            query.fail(Database.shutDown());
        } else if (planning.catalog().version() != planning.version()) {
            request.streams().stream()
                    .filter(stream -> !stream.equals(
                            planning.catalog().stream(stream.definition().name())))
                    .forEach(stream ->
                            query.fail(Database.dropped(stream.definition().relation())));
            request.mirrors().values().stream()
                    .filter(mirror -> !database.tables().isKeptCurrent(mirror))
                    .forEach(mirror -> query.fail(Database.dropped(mirror.relation())));
        }
        return new Outcome.Rows(query);
    }

    private QueryRequest request(Batch arguments, Cancellation cancellation, Cancellation whileOpen) {
        Database database = planning.database();
        List<Stream> streams = plan.streams().stream().map(database::stream).toList();
        Warnings warnings = new Warnings();
        Map<Integer, Mirror> mirrors = new HashMap<>();
        Map<Integer, Batch> snapshots = new HashMap<>();
        Map<Integer, StoredTable> probes = new HashMap<>();
        try {
            for (int number = 0; number < plan.tables().size(); number++) {
                Relation table = plan.tables().get(number);
                if (table.kind() == Relation.Kind.STREAM) {
                    snapshots.put(number, readHistory(table, cancellation, warnings));
                    continue;
                }
                Mirror mirror = mirror(table, plan.probeable().contains(number), cancellation);
                if (mirror != null) {
                    mirrors.put(number, mirror);
                } else {
                    snapshots.put(number, new Batch(Field.types(table.fields()), 0));
                    probes.put(number, database.tables().probe(table, maxState / CACHE_SHARE, whileOpen));
                    warnings.add(
                            new Warning(
                                    SqlState.WARNING,
                                    "table " + table.displayName()
                                            + " is too large to keep in memory within max_state, so each row looks it up in its store, which is slower and sees the table as it is then"));
                }
            }
        } catch (RuntimeException | Error e) {
            mirrors.values().forEach(Mirror::release);
            throw e;
        }
        return new QueryRequest(
                planning.sql(),
                plan,
                arguments,
                planning.settings(),
                planning.catalog().types(),
                streams,
                mirrors,
                snapshots,
                probes,
                warnings);
    }

    /** The table's mirror; or null if it is too large and can be probed instead. */
    private @Nullable Mirror mirror(Relation table, boolean probeable, Cancellation cancellation) {
        try {
            return planning.database()
                    .tables()
                    .mirror(table, probeable ? maxState / MIRROR_SHARE : maxState, cancellation);
        } catch (FeluccaException e) {
            if (probeable && e.state() == SqlState.OVER_LIMIT) {
                return null;
            }
            throw e;
        }
    }

    /** A stream's history, with its ROWTIME. */
    private Batch readHistory(Relation relation, Cancellation cancellation, Warnings warnings) {
        List<Type> types = new ArrayList<>(Field.types(relation.fields()));
        types.add(Type.TIMESTAMP);
        List<Integer> columns = IntStream.range(0, types.size()).boxed().toList();
        Batch all = new Batch(types, 0);
        long objectBytes = 0;
        try (Batches batches = planning.reads(planning.session().writes().snapshot(), cancellation, warnings)
                .scan(relation, columns, List.of())) {
            for (Batch rows = batches.next(); rows != null; rows = batches.next()) {
                all.addRows(rows, 0, rows.size());
                objectBytes += Footprint.objects(rows, 0, rows.size());
                if (objectBytes + Footprint.arrays(all) > maxState) {
                    throw new FeluccaException(
                            SqlState.OVER_LIMIT,
                            "the history of " + relation.displayName() + " needs more than the query's max_state of "
                                    + maxState + " bytes");
                }
            }
        }
        return all;
    }
}
