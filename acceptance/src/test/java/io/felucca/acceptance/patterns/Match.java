package io.felucca.acceptance.patterns;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Some rows of a partition, taken as variables.
 *
 * @param labels the variable of each row from {@code start} on
 */
record Match(List<Row> partition, int start, String labels) {
    /** Only {@code v} can be NULL. */
    record Row(int id, int k, Integer v, long ts) {}

    Match with(char variable) {
        return new Match(partition, start, labels + variable);
    }

    Match firstRows(int count) {
        return new Match(partition, start, labels.substring(0, count));
    }

    int end() {
        return start + labels.length();
    }

    /** Where in the partition the rows of some variables are. */
    List<Integer> places(String variables) {
        return IntStream.range(start, end())
                .filter(place -> variables.indexOf(labels.charAt(place - start)) >= 0)
                .boxed()
                .toList();
    }

    /** {@code PREV(FIRST(variables.v, offset), back)}. */
    Integer first(String variables, int offset, int back) {
        return value(places(variables), offset, back);
    }

    /** {@code PREV(LAST(variables.v, offset), back)}. */
    Integer last(String variables, int offset, int back) {
        List<Integer> places = places(variables);
        return value(places, places.size() - 1 - offset, back);
    }

    private Integer value(List<Integer> places, int index, int back) {
        boolean exists = index >= 0 && index < places.size() && places.get(index) >= back;
        return exists ? partition.get(places.get(index) - back).v() : null;
    }

    Integer sum(String variables) {
        return places(variables).stream()
                .map(place -> partition.get(place).v())
                .filter(Objects::nonNull)
                .reduce(Integer::sum)
                .orElse(null);
    }
}
