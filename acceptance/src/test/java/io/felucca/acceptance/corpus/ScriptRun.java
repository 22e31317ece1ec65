package io.felucca.acceptance.corpus;

import io.felucca.acceptance.Sql;
import io.felucca.acceptance.corpus.Corpus.Command;
import io.felucca.acceptance.corpus.Corpus.Entry;
import io.felucca.acceptance.corpus.Corpus.Question;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** Runs one file of the corpus on a database of its own. Each query runs with push-down on and off. */
final class ScriptRun {
    private final String file;
    private final Tally tally;
    private final Connection pushing;
    private final Connection plain;
    private String refusedStatement;
    private int statements;

    private ScriptRun(String file, Tally tally, Connection pushing, Connection plain) {
        this.file = file;
        this.tally = tally;
        this.pushing = pushing;
        this.plain = plain;
    }

    /** Runs every {@code stride}-th query, and stops after {@code mostStatements} other statements. */
    static void run(String file, String store, int stride, int mostStatements, Tally tally)
            throws IOException, SQLException {
        String url = "jdbc:felucca:mem:" + UUID.randomUUID() + ";store=" + store;
        try (Connection pushing = DriverManager.getConnection(url);
                Connection plain = DriverManager.getConnection(url + ";push_down=false")) {
            ScriptRun run = new ScriptRun(file, tally, pushing, plain);
            int queries = 0;
            for (Entry entry : Corpus.read(file)) {
                if (entry instanceof Command command) {
                    if (run.statements++ == mostStatements) {
                        break;
                    }
                    run.execute(command);
                } else if (queries++ % stride == 0) {
                    run.ask((Question) entry);
                }
            }
            Sql.run(pushing, "SHUTDOWN");
        }
    }

    private void execute(Command command) {
        if (!command.succeeds()) {
            return;
        }
        // SQLite drops a view that another reads, and the corpus then drops that one too.
        String sql = command.sql().replaceFirst("^DROP VIEW (\\w+)$", "DROP VIEW IF EXISTS $1 CASCADE");
        try {
            Sql.run(statements % 2 == 0 ? pushing : plain, sql);
        } catch (SQLException e) {
            if (refusedStatement == null) {
                refusedStatement = command.sql() + " (" + e.getMessage() + ")";
            }
        }
    }

    private void ask(Question question) {
        if (refusedStatement != null) {
            tally.unprepared(refusedStatement);
            return;
        }
        String sql = question.sql();
        try {
            List<String> values = Answers.of(pushing, sql, question);
            if (!values.equals(Answers.of(plain, sql, question))) {
                tally.fault(file + ": push-down changes the answer of " + sql);
            } else if (Answers.match(values, question)) {
                tally.pass();
            } else {
                explain(question, values);
            }
        } catch (SQLException e) {
            if (e.getSQLState().startsWith("XX")) {
                tally.fault(file + ": " + sql + " fails: " + e.getMessage());
            } else {
                tally.refused(e, sql);
            }
        }
    }

    private void explain(Question question, List<String> values) throws SQLException {
        for (Dialect dialect : Dialect.KNOWN) {
            String respelt = dialect.asSqliteReadsIt().apply(question.sql());
            if (Answers.match(Answers.of(pushing, respelt, question), question)) {
                tally.differs(dialect.cause(), question.sql());
                return;
            }
        }
        tally.fault(file + ": " + question.sql() + " gives "
                + values.stream().limit(12).toList() + ", not " + question.expected());
    }
}
