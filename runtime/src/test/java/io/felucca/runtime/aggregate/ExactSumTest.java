package io.felucca.runtime.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExactSumTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 40, 200, 1022})
    void aSlidingSumIsTheTrueSumRoundedOnce(int widestExponent) {
        Random random = new Random(widestExponent);
        ExactSum sum = new ExactSum();
        ArrayDeque<Double> window = new ArrayDeque<>();
        BigDecimal truth = BigDecimal.ZERO;
        for (int i = 0; i < 2000; i++) {
            double value = Math.scalb(random.nextDouble() - 0.5, random.nextInt(2 * widestExponent) - widestExponent);
            window.add(value);
            sum.add(value);
            truth = truth.add(new BigDecimal(value));
            if (window.size() > 6) {
                truth = truth.subtract(new BigDecimal(window.getFirst()));
                sum.remove(window.removeFirst());
            }
            assertThat(sum.value()).isEqualTo(Double.parseDouble(truth.toString()));
        }
    }

    @Test
    void whatIsNotFiniteLeavesNoTrace() {
        ExactSum sum = new ExactSum();
        sum.add(Double.MIN_VALUE);
        sum.add(Double.POSITIVE_INFINITY);
        assertThat(sum.value()).isEqualTo(Double.POSITIVE_INFINITY);
        sum.add(Double.NEGATIVE_INFINITY);
        assertThat(sum.value()).isNaN();
        sum.remove(Double.POSITIVE_INFINITY);
        assertThat(sum.value()).isEqualTo(Double.NEGATIVE_INFINITY);
        sum.remove(Double.NEGATIVE_INFINITY);
        assertThat(sum.value()).isEqualTo(Double.MIN_VALUE);
    }

    @Test
    void aSumMayOverflowAndComeBack() {
        ExactSum sum = new ExactSum();
        sum.add(Double.MAX_VALUE);
        sum.add(Double.MAX_VALUE);
        sum.add(1);
        assertThat(sum.value()).isEqualTo(Double.POSITIVE_INFINITY);
        sum.remove(Double.MAX_VALUE);
        assertThat(sum.value()).isEqualTo(Double.MAX_VALUE);
        sum.remove(Double.MAX_VALUE);
        assertThat(sum.value()).isEqualTo(1);
    }
}
