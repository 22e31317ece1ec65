package io.felucca.runtime.predicate;

import io.felucca.api.Type;
import io.felucca.runtime.code.Calculation;
import io.felucca.runtime.code.Code;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;

/**
 * A condition over a row and {@code NOW()}. For any one row, its value can change only at the few times at which one of
 * its comparisons does.
 *
 * @param test gives the condition's value as its one column
 */
public record ClockCondition(Code<Calculation> test, List<Comparison> comparisons) implements Serializable {
    /**
     * A comparison of a value from the row with one that is made from the clock in steps.
     *
     * @param operands gives the row's value, and then an amount for each step, all held as longs
     * @param steps from the comparison inwards to {@code NOW()}
     */
    public record Comparison(Code<Calculation> operands, List<Type> types, List<Step> steps) implements Serializable {
        /** The most times around which the comparison can change. */
        int mostCrossings() {
            return steps.stream().mapToInt(step -> step.crossings).reduce(1, Math::multiplyExact);
        }
    }

    /** What is done to a time, with an amount. */
    public enum Step {
        ADD(1),
        SUBTRACT(1),
        SUBTRACT_FROM(1),
        ADD_MONTHS(8),
        SUBTRACT_MONTHS(8),
        ROUND_DOWN(2),
        DIVIDE(3);

        private static final long DAY = 86_400_000;

        final int crossings;

        Step(int crossings) {
            this.crossings = crossings;
        }

        /**
         * Writes {@link #crossings} inputs, such that the step's result can pass {@code result} only on reaching or on
         * leaving one of them. Throws if they are out of any clock's range.
         */
        void invert(long result, long amount, long[] inputs, int at) {
            switch (this) {
                case ADD -> inputs[at] = Math.subtractExact(result, amount);
                case SUBTRACT -> inputs[at] = Math.addExact(result, amount);
                case SUBTRACT_FROM -> inputs[at] = Math.subtractExact(amount, result);
                case ADD_MONTHS -> aroundMonthEnd(result, -amount, inputs, at);
                case SUBTRACT_MONTHS -> aroundMonthEnd(result, amount, inputs, at);
                case ROUND_DOWN -> {
                    inputs[at] = result - Math.floorMod(result, amount);
                    inputs[at + 1] = inputs[at] + amount;
                }
                case DIVIDE -> {
                    for (int i = 0; i < crossings; i++) {
                        inputs[at + i] = Math.multiplyExact(result + i - 1, amount);
                    }
                }
            }
        }

        /** A month's last four days can all shift to one day, so the shifted time runs through that day four times. */
        private static void aroundMonthEnd(long time, long months, long[] inputs, int at) {
            long shifted = Instant.ofEpochMilli(time)
                    .atOffset(ZoneOffset.UTC)
                    .plusMonths(months)
                    .toInstant()
                    .toEpochMilli();
            for (int day = 0; day < 4; day++) {
                inputs[at + 2 * day] = shifted + day * DAY;
                inputs[at + 2 * day + 1] = shifted - Math.floorMod(shifted, DAY) + (day + 1) * DAY;
            }
        }
    }
}
