package io.felucca.runtime.nearest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SketchTest {
    private static final int PAIRS = 400;

    /** A pair at exactly the angle is the hardest to keep. Sparse and lopsided points must do as well as any. */
    @ParameterizedTest
    @CsvSource({"17, 17, 0", "128, 128, 0", "128, 3, 0", "128, 128, 5", "885, 885, 1", "3000, 10, 0"})
    void keepsPairsAtAnAngleAndDropsThoseAtTwiceThat(int length, int used, double mean) {
        Random random = new Random(length + used);
        for (double angle : new double[] {0.3, 0.7}) {
            int kept = 0;
            int keptFar = 0;
            for (int pair = 0; pair < PAIRS; pair++) {
                double[] a = unit(random, used, mean, new double[used]);
                double[] across = unit(random, used, 0, a);
                long[] sketch = sketch(length, a, across, 0);
                kept += Sketch.mayBeWithin(angle, sketch, sketch(length, a, across, angle)) ? 1 : 0;
                keptFar += Sketch.mayBeWithin(angle, sketch, sketch(length, a, across, 2 * angle)) ? 1 : 0;
            }
            assertThat(kept).isGreaterThan(PAIRS * 92 / 100);
            assertThat(keptFar).isLessThan(PAIRS / 100);
        }
    }

    /** A random direction at right angles to another. */
    private static double[] unit(Random random, int length, double mean, double[] other) {
        double[] x = new double[length];
        Arrays.setAll(x, i -> mean + random.nextGaussian());
        double along = dot(x, other);
        Arrays.setAll(x, i -> x[i] - along * other[i]);
        double norm = Math.sqrt(dot(x, x));
        return Arrays.stream(x).map(each -> each / norm).toArray();
    }

    private static double dot(double[] a, double[] b) {
        return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
    }

    private static long[] sketch(int length, double[] a, double[] across, double angle) {
        float[] point = new float[length];
        for (int i = 0; i < a.length; i++) {
            point[i] = (float) (Math.cos(angle) * a[i] + Math.sin(angle) * across[i]);
        }
        return Sketch.of(point);
    }
}
