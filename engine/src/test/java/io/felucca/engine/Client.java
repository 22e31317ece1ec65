package io.felucca.engine;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.FeluccaException;
import io.felucca.api.Op;
import io.felucca.session.Cancellation;
import io.felucca.session.Cursor;
import io.felucca.session.Outcome;
import io.felucca.session.Session;
import io.felucca.value.Texts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Runs SQL on a session, and gives rows as text: values between spaces, times as numbers, and {@code +@time} last. */
record Client(Session session) implements AutoCloseable {
    static Batch noArguments() {
        return new Batch(new Column[0], 1);
    }

    /** Runs statements, and returns the outcome of the last. */
    Outcome.Updated run(String... statements) {
        Outcome outcome = null;
        for (String sql : statements) {
            outcome = session.prepare(sql).execute(noArguments(), new Cancellation(0));
        }
        return (Outcome.Updated) outcome;
    }

    Cursor open(String sql) {
        return ((Outcome.Rows) session.prepare(sql).execute(noArguments(), new Cancellation(0))).cursor();
    }

    List<String> rows(String sql) {
        try (Cursor cursor = open(sql)) {
            return read(cursor, Integer.MAX_VALUE);
        }
    }

    /** The SQLSTATE and the message of a statement that must fail. */
    String error(String sql) {
        return failure(() -> {
            if (session.prepare(sql).execute(noArguments(), new Cancellation(0)) instanceof Outcome.Rows rows) {
                read(rows.cursor(), Integer.MAX_VALUE);
            }
        });
    }

    static String failure(Runnable work) {
        FeluccaException failure = catchThrowableOfType(FeluccaException.class, work::run);
        return failure == null ? "no failure" : failure.state().code() + " " + failure.getMessage();
    }

    /** What a continuous query has made so far. */
    List<String> flushed(Cursor cursor) {
        run("FLUSH");
        List<String> rows = new ArrayList<>();
        for (Batch batch = cursor.poll(0); batch != null; batch = cursor.poll(0)) {
            show(batch, cursor, rows);
        }
        return rows;
    }

    /** Waits for at least that many rows, or for the end. */
    static List<String> read(Cursor cursor, int count) {
        List<String> rows = new ArrayList<>();
        while (rows.size() < count && !cursor.hasEnded()) {
            Batch batch = cursor.poll(Long.MAX_VALUE);
            if (batch != null) {
                show(batch, cursor, rows);
            }
        }
        return rows;
    }

    @Override
    public void close() {
        session.close();
    }

    private static void show(Batch batch, Cursor cursor, List<String> rows) {
        for (int row = 0; row < batch.size(); row++) {
            StringJoiner text = new StringJoiner(" ");
            for (int i = 0; i < batch.width(); i++) {
                Object value = batch.column(i).get(row);
                text.add(
                        value == null ? "NULL" : Texts.of(value instanceof Instant time ? time.toEpochMilli() : value));
            }
            if (cursor.isContinuous()) {
                long time = batch.times()[row];
                text.add(Op.symbol(batch.ops()[row]) + "@" + (time == Batch.NO_TIME ? "NULL" : time));
            }
            rows.add(text.toString());
        }
    }
}
