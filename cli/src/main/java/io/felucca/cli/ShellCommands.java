package io.felucca.cli;

import io.felucca.cli.run.Messages;
import io.felucca.cli.run.Runner;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The few lines that the shell answers itself. */
final class ShellCommands {
    private static final Pattern COMMAND = Pattern.compile("\\s*(\\\\.*?|(?i:help|quit|exit))\\s*;?\\s*");
    private static final Pattern STOP = Pattern.compile("stop\\s+\\[?(\\d{1,9})]?");
    private static final String HELP = """
            End each statement with a semicolon. A query on a stream keeps printing while you type others. Try:

              CREATE STREAM readings (id INT, temp INT);
              SELECT id, temp FROM readings WINDOW (temp > 90) KEY (id);
              INSERT INTO readings VALUES (1, 95), (1, 97), (1, 80);

            SHOW STREAMS;  SHOW QUERIES;  DESCRIBE readings;  EXPLAIN SELECT ...;

            Ctrl-C     clears the line; on an empty line, ends the newest query
            \\stop N    ends query N
            \\quit      leaves the shell, as does Ctrl-D""";

    private final Runner runner;
    private final Messages messages;
    private boolean quit;

    ShellCommands(Runner runner, Messages messages) {
        this.runner = runner;
        this.messages = messages;
    }

    static boolean isCommand(String line) {
        return COMMAND.matcher(line).matches();
    }

    boolean wantsToQuit() {
        return quit;
    }

    /** Returns false if the line is SQL. */
    boolean obey(String line) {
        Matcher command = COMMAND.matcher(line);
        if (!command.matches()) {
            return false;
        }
        String words = command.group(1).replaceFirst("^\\\\", "").toLowerCase(Locale.ROOT);
        Matcher stop = STOP.matcher(words);
        switch (words) {
            case "help", "h", "?" -> messages.note(HELP);
            case "quit", "exit", "q" -> quit = true;
            case "stop" -> stopNewest();
            default -> {
                if (stop.matches()) {
                    stop(Integer.parseInt(stop.group(1)));
                } else {
                    messages.error("there is no command " + command.group(1) + ". Type \\help for the list.");
                }
            }
        }
        return true;
    }

    void stopNewest() {
        List<Integer> open = runner.openQueries();
        if (open.isEmpty()) {
            messages.note("No query is running. Ctrl-D leaves the shell.");
        } else {
            stop(open.get(open.size() - 1));
        }
    }

    private void stop(int number) {
        if (runner.stop(number)) {
            messages.note("[" + number + "] was stopped.");
        } else {
            messages.error("no query [" + number + "] is running");
        }
    }
}
