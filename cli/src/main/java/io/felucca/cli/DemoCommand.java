package io.felucca.cli;

import io.felucca.cli.demo.Demo;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code felucca demo}. */
@Command(name = "demo", description = "Show a predicate window, a stream-table join and an image join, live.")
final class DemoCommand implements Callable<Integer> {
    private static final Duration BEAT = Duration.ofMillis(400);

    private final Streams streams;

    @Option(names = "--fast", description = "Do not pause between rows.")
    private boolean fast;

    DemoCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws SQLException {
        boolean colour = streams.outputIsTerminal()
                && System.getenv().getOrDefault("NO_COLOR", "").isEmpty()
                && !"dumb".equals(System.getenv("TERM"));
        Demo.play(streams::print, fast ? Duration.ZERO : BEAT, colour);
        return 0;
    }
}
