package io.felucca.cli.print;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Prints each result in one piece, in the order in which they were opened, because a format for programs has no place
 * for a title. The oldest open result goes out as it comes, and later ones are spooled until their turn.
 */
final class SequentialPrinter implements Printer {
    private static final int BLOCK = 1 << 16;

    private final Consumer<String> out;
    private final Lines.Factory format;
    private final String separator;
    private final Queue<Piece> waiting = new ArrayDeque<>();
    private boolean first = true;

    SequentialPrinter(Consumer<String> out, Lines.Factory format, String separator) {
        this.out = out;
        this.format = format;
        this.separator = separator;
    }

    @Override
    public Result open(ResultSet rows, String title) throws SQLException {
        ResultSetMetaData columns = rows.getMetaData();
        List<String> labels = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            labels.add(columns.getColumnLabel(i));
        }
        Piece piece = new Piece(rows, format.of(labels), labels.size());
        piece.text.append(first ? "" : separator).append(piece.lines.header());
        first = false;
        waiting.add(piece);
        return piece;
    }

    private final class Piece implements Result {
        private final ResultSet rows;
        private final Lines lines;
        private final @Nullable Object[] values;
        private final StringBuilder text = new StringBuilder();
        private @Nullable Spool spool;
        private boolean ended;

        Piece(ResultSet rows, Lines lines, int width) {
            this.rows = rows;
            this.lines = lines;
            this.values = new Object[width];
        }

        @Override
        public void row() throws SQLException {
            for (int i = 0; i < values.length; i++) {
                values[i] = Lines.value(rows, i + 1);
            }
            lines.append(values, text);
            if (text.length() >= BLOCK) {
                flush();
            }
        }

        @Override
        public void flush() {
            if (equals(waiting.peek())) {
                if (spool != null) {
                    spool.drainTo(out);
                    spool = null;
                }
                if (!text.isEmpty()) {
                    out.accept(text.toString());
                }
                text.setLength(0);
            } else if (text.length() >= BLOCK) {
                spool = spool == null ? new Spool() : spool;
                spool.add(text.toString());
                text.setLength(0);
            }
        }

        @Override
        public void end(boolean whole) {
            ended = true;
            for (Piece next = waiting.peek(); next != null; next = waiting.peek()) {
                next.flush();
                if (!next.ended) {
                    return;
                }
                waiting.remove();
            }
        }
    }
}
