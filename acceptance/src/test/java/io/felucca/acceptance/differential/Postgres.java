package io.felucca.acceptance.differential;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A PostgreSQL server of the test's own, on loopback. */
final class Postgres implements AutoCloseable {
    /** PostgreSQL refuses to run as root. */
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private final Path programs = programs();
    private final Path folder = Files.createTempDirectory("felucca-postgres");
    private final int port;

    /** Starts the server, or skips the test if PostgreSQL is not installed. */
    Postgres() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        if (ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        run("initdb", "-D", "data", "-U", "test", "-A", "trust", "--locale=C", "--no-sync");
        run(
                "pg_ctl",
                "-D",
                "data",
                "-l",
                "log",
                "-w",
                "start",
                "-o",
                "-h 127.0.0.1 -p " + port + " -k '' -c fsync=off -c jit=off");
    }

    private static Path programs() {
        File[] debian = new File("/usr/lib/postgresql").listFiles();
        return Stream.concat(
                        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                                .map(Path::of),
                        Stream.of(debian == null ? new File[0] : debian)
                                .map(version -> version.toPath().resolve("bin")))
                .filter(folder -> Files.isExecutable(folder.resolve("initdb")))
                .findFirst()
                .orElseGet(() -> {
                    String reason = "Skipping the comparison with PostgreSQL: its initdb was not found";
                    System.out.println(reason);
                    return abort(reason);
                });
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + port + "/postgres?prepareThreshold=1", "test", "");
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(ROOT ? List.of("setpriv", "--reuid=nobody") : List.of());
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(program + " failed: " + output);
        }
    }

    @Override
    public void close() throws IOException {
        run("pg_ctl", "-D", "data", "-m", "immediate", "stop");
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
