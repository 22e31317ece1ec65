package io.felucca.storage.outside;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.Type;
import io.felucca.runtime.scan.Batches;
import io.felucca.runtime.scan.Restriction;
import io.felucca.session.Cancellation;
import io.felucca.session.Relation;
import io.felucca.value.Footprint;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One query on an outside table. It holds a pooled connection from its first batch to its last, or its close. Each
 * batch is read on another thread, so that a cancel or a timeout ends the wait however the driver blocks.
 */
final class OutsideScan implements Batches {
    private static final int BATCH_ROWS = 1024;
    private static final long POLL_MILLIS = 20;
    private static final long BATCH_BYTES = 8 << 20;

    private final OutsidePool pool;
    private final Relation relation;
    private final List<OutsideColumn> columns;
    private final List<Type> types;
    private final List<Object> operands = new ArrayList<>();
    private final String sql;
    private final Cancellation cancellation;
    private final Calendar utc = GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC));
    private @Nullable Connection connection;
    private @Nullable ResultSet result;
    private CompletableFuture<?> reading = CompletableFuture.completedFuture(null);
    private volatile boolean ended;

    /** @param relation the table as the query was planned with it */
    OutsideScan(
            OutsidePool pool,
            OutsideTable table,
            Relation relation,
            List<Integer> chosen,
            List<Restriction> restrictions,
            Cancellation cancellation) {
        this.pool = pool;
        this.relation = relation;
        this.cancellation = cancellation;
        this.columns =
                chosen.stream().map(relation.fields()::get).map(table::column).toList();
        this.types = columns.stream().map(column -> column.field().type()).toList();
        StringJoiner select = new StringJoiner(", ").setEmptyValue("1");
        columns.forEach(column -> select.add(table.selectItem(column)));
        StringJoiner where = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
        for (Restriction restriction : restrictions) {
            OutsideColumn column = table.column(relation.fields().get(restriction.column()));
            if (column.canPush(restriction)) {
                where.add(restriction.toSql(table.sqlName(column)));
                operands.add(restriction.value());
            }
        }
        this.sql = "SELECT " + select + " FROM " + table.sqlName() + where;
    }

    @Override
    public @Nullable Batch next() {
        if (ended) {
            return null;
        }
        cancellation.check();
        CompletableFuture<Optional<Batch>> started = pool.inBackground(this::readBatch);
        reading = started;
        try {
            while (true) {
                try {
                    return started.get(POLL_MILLIS, TimeUnit.MILLISECONDS).orElse(null);
                } catch (TimeoutException e) {
                    cancellation.check();
                }
            }
        } catch (InterruptedException e) {
            throw Cancellation.interrupted();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof FeluccaException ours
                    ? ours
                    : pool.failure("cannot read table " + relation.displayName(), Objects.requireNonNull(e.getCause()));
        }
    }

    private Optional<Batch> readBatch() {
        boolean more = false;
        try {
            Batch batch = new Batch(types, 16);
            more = fill(batch, result != null ? result : open());
            return batch.size() == 0 ? Optional.empty() : Optional.of(batch);
        } catch (SQLException e) {
            throw pool.failure("cannot read table " + relation.displayName(), e);
        } finally {
            if (!more) {
                release();
            }
        }
    }

    /** The pool closes the statement when it takes the connection back. */
    private ResultSet open() throws SQLException {
        connection = pool.connect();
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setFetchSize(BATCH_ROWS);
        for (int i = 0; i < operands.size(); i++) {
            statement.setObject(i + 1, operands.get(i));
        }
        result = statement.executeQuery();
        return result;
    }

    /** Returns whether there may be more rows. */
    private boolean fill(Batch batch, ResultSet rows) throws SQLException {
        for (long bytes = 0; batch.size() < BATCH_ROWS && bytes < BATCH_BYTES; ) {
            if (!rows.next()) {
                return false;
            }
            int row = batch.addRow();
            for (int i = 0; i < columns.size(); i++) {
                try {
                    batch.column(i).set(row, columns.get(i).read(rows, i + 1, utc));
                } catch (FeluccaException e) {
                    throw e.at("column " + columns.get(i).field().name() + " of table " + relation.displayName());
                }
            }
            bytes += Footprint.objects(batch, row, row + 1);
        }
        return true;
    }

    /** A read that was given up on still has the connection, which goes back when the read ends. */
    @Override
    public void close() {
        ended = true;
        var unused = reading.whenComplete((batch, failure) -> release());
    }

    private void release() {
        ended = true;
        result = null;
        Connection held = connection;
        connection = null;
        if (held != null) {
            OutsidePool.giveBack(held);
        }
    }
}
