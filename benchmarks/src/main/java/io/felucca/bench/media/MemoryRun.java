package io.felucca.bench.media;

import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Follows the process's memory while one query runs over a long video. It has a JVM of its own, whose heap is all resident
 * from the start, so whatever the process gains is native.
 */
final class MemoryRun {
    private static final List<String> FLAGS = List.of("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch");
    private static final int WIDTH = 96;
    private static final int HEIGHT = 72;
    private static final int SAMPLES = 10;
    private static final String QUERY = "SELECT MAX(frame_no), MIN(SIMILARITY(frame, GRAY(frame))),"
            + " MAX(WIDTH(RESIZE(frame, 48))) FROM cam [RANGE 10 SECONDS SLIDE 10 SECONDS]";

    private MemoryRun() {}

    /** Prints the figures, and returns whether the run ended well. */
    static boolean fork(Path folder, int frames, PrintWriter out) throws IOException, InterruptedException {
        Path video = folder.resolve("long.avi");
        Footage.write(video, WIDTH, HEIGHT, frames);
        out.printf(
                Locale.ROOT,
                "%nMemory in MB over %,d generated frames of %d x %d, with %s:%n  %s%n",
                frames,
                WIDTH,
                HEIGHT,
                String.join(" ", FLAGS),
                QUERY);
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(FLAGS);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), MemoryRun.class.getName()));
        command.addAll(List.of(video.toString(), String.valueOf(frames)));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            process.inputReader().lines().forEach(out::println);
            return process.waitFor() == 0;
        } finally {
            process.destroy();
        }
    }

    public static void main(String[] arguments) throws IOException, SQLException {
        long frames = Long.parseLong(arguments[1]);
        System.out.printf(Locale.ROOT, "%10s %10s %12s%n", "frames", "resident", "live heap");
        try (Camera camera = new Camera(Path.of(arguments[0]));
                ResultSet result = camera.open(QUERY)) {
            for (int sample = 1; result.next(); ) {
                long done = result.getLong(1) + 1;
                if (done * SAMPLES >= sample * frames) {
                    sample++;
                    String resident = resident();
                    System.out.printf(Locale.ROOT, "%,10d %10s %12d%n", done, resident, liveHeap() >> 20);
                }
            }
        }
    }

    private static long liveHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /** Only Linux tells. */
    private static String resident() throws IOException {
        Path status = Path.of("/proc/self/status");
        return (Files.exists(status) ? Files.readAllLines(status) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("VmRSS:"))
                        .map(line -> String.valueOf(Long.parseLong(line.replaceAll("\\D", "")) >> 10))
                        .findFirst()
                        .orElse("unknown");
    }
}
