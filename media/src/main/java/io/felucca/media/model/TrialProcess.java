package io.felucca.media.model;

import com.sun.management.OperatingSystemMXBean;
import io.felucca.api.FeluccaException;
import io.felucca.media.onnx.OnnxFile;
import io.felucca.media.opencv.Mats;
import io.felucca.media.opencv.Network;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.opencv.core.Core;

/** The other side of a {@link Trial}. The file is its standard input, and the input's shape is its arguments. */
final class TrialProcess {
    /** Printed once nothing but the network can be at fault. The reason for a failure follows. */
    static final String BEGUN = "[begun]";

    static final int REFUSED = 40;
    static final int TOO_LARGE = 41;

    private static final long MOST_NUMBERS = 16_000_000;
    private static final long WORKING_BYTES = 2L << 30;

    /** OpenCV holds the weights as read, as parsed, and as packed for its layers. */
    private static final long COPIES_OF_WEIGHTS = 8;

    private static final long NANOS_BETWEEN_LOOKS = 2_000_000;

    private TrialProcess() {}

    public static void main(String[] arguments) throws IOException {
        byte[] file = System.in.readAllBytes();
        int[] shape = Arrays.stream(arguments).mapToInt(Integer::parseInt).toArray();
        Network network = new Network(file, OnnxFile.read(file).outputs(), false);
        try (Mats mats = new Mats()) {
            Core.setNumThreads(0);
            limitMemory(WORKING_BYTES + COPIES_OF_WEIGHTS * file.length);
            say(BEGUN);
            try {
                float[] grey = new float[Arrays.stream(shape).reduce(1, (a, b) -> a * b)];
                Arrays.fill(grey, 0.5f);
                long numbers = OnnxModel.run(network, Input.tensor(grey, shape, mats)).stream()
                        .mapToLong(output -> output.values().length)
                        .sum();
                if (numbers > MOST_NUMBERS) {
                    end(
                            TOO_LARGE,
                            "the network's outputs have " + numbers + " numbers, over the limit of " + MOST_NUMBERS);
                }
            } catch (FeluccaException e) {
                end(REFUSED, e.getMessage());
            } catch (OutOfMemoryError e) {
                end(TOO_LARGE, "the network's outputs do not fit in the heap");
            }
        }
        end(0, "");
    }

    /** Watches the address space, which grows when memory is asked for, before any of that is filled. */
    private static void limitMemory(long bytes) {
        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long limit = system.getCommittedVirtualMemorySize() + bytes;
        Thread watch = new Thread(() -> {
            while (system.getCommittedVirtualMemorySize() <= limit) {
                LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
            }
            end(TOO_LARGE, "the network needs over " + (bytes >> 20) + " MB for one picture");
        });
        watch.setDaemon(true);
        watch.start();
    }

    private static synchronized void end(int status, String reason) {
        say(reason);
        Runtime.getRuntime().halt(status);
    }

    private static void say(String text) {
        System.out.writeBytes(text.getBytes(StandardCharsets.UTF_8));
        System.out.flush();
    }
}
