package io.felucca.media.model;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.opencv.core.Mat;

/**
 * Runs a network once in a JVM of its own. OpenCV trusts a file, so one with a stride of 0 or an operand too few kills
 * the process that reads it, and no list of checks covers every such fault.
 *
 * <p>Where no such JVM can be started, as when the classes are in a jar within a jar, there is no trial.
 */
final class Trial {
    private static final long SECONDS = 60;

    private Trial() {}

    /** Returns if the network can be run on an input of this shape. */
    static void run(byte[] file, int[] shape) {
        Process process;
        try {
            process = start(shape);
        } catch (IOException | URISyntaxException | IllegalArgumentException e) {
            return;
        }
        try {
            send(file, process);
            if (!process.waitFor(SECONDS, TimeUnit.SECONDS)) {
                throw new FeluccaException(
                        SqlState.OVER_LIMIT, "the network took over " + SECONDS + " seconds for one picture");
            }
            judge(process.exitValue(), new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new FeluccaException(SqlState.IO, "the network could not be tried: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FeluccaException(SqlState.CANCELLED, "the trial of the network was interrupted", e);
        } finally {
            process.destroyForcibly();
        }
    }

    private static void judge(int status, String output) {
        int begun = output.indexOf(TrialProcess.BEGUN);
        if (status == 0 || begun < 0) {
            return;
        }
        String reason = output.substring(begun + TrialProcess.BEGUN.length()).strip();
        throw switch (status) {
            case TrialProcess.REFUSED -> new FeluccaException(SqlState.BAD_DATA, reason);
            case TrialProcess.TOO_LARGE -> new FeluccaException(SqlState.OVER_LIMIT, reason);
            default ->
                new FeluccaException(
                        SqlState.BAD_DATA,
                        "the network is malformed: it crashed OpenCV when it was tried in another process");
        };
    }

    private static void send(byte[] file, Process process) {
        try (OutputStream input = process.getOutputStream()) {
            input.write(file);
        } catch (IOException e) {
            // The process has ended, and its status will say why.
        }
    }

    private static Process start(int[] shape) throws IOException, URISyntaxException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+IgnoreUnrecognizedVMOptions",
                "-XX:+SuppressFatalErrorMessage",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:-UsePerfData",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Xmx" + Math.max(Runtime.getRuntime().maxMemory() >> 20, 256) + "m",
                "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"),
                "-cp",
                classPath(),
                TrialProcess.class.getName()));
        Arrays.stream(shape).mapToObj(Integer::toString).forEach(command::add);
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
        // These may name an agent or a debugger's port that is meant for the application alone.
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        return builder.start();
    }

    private static String classPath() throws URISyntaxException {
        Set<String> places = new LinkedHashSet<>();
        for (Class<?> needed : List.of(TrialProcess.class, FeluccaException.class, Mat.class)) {
            CodeSource source = needed.getProtectionDomain().getCodeSource();
            if (source != null && source.getLocation() != null) {
                places.add(new File(source.getLocation().toURI()).getPath());
            }
        }
        return String.join(File.pathSeparator, places);
    }
}
