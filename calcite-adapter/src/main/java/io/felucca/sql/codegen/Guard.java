package io.felucca.sql.codegen;

import io.felucca.api.Batch;
import io.felucca.runtime.route.ValueSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a predicate index can test of a filter. A row that fails a guard is one that the filter drops without an error;
 * the filter may drop others too.
 */
public sealed interface Guard permits Guard.All, Guard.Any, ColumnTest {
    /** Lets every row through. */
    Guard OPEN = new All(List.of());

    /** For each column that is tested, the values that may pass in a run with these arguments. */
    Map<Integer, ValueSet> bind(Batch arguments);

    /** The columns that it can test, in order. */
    List<Integer> columns();

    /** A row must pass each part. */
    record All(List<Guard> parts) implements Guard {
        @Override
        public Map<Integer, ValueSet> bind(Batch arguments) {
            Map<Integer, ValueSet> tests = new HashMap<>();
            for (Guard part : parts) {
                part.bind(arguments).forEach((column, values) -> tests.merge(column, values, ValueSet::intersection));
            }
            return tests;
        }

        @Override
        public List<Integer> columns() {
            return parts.stream()
                    .flatMap(part -> part.columns().stream())
                    .distinct()
                    .sorted()
                    .toList();
        }
    }

    /** A row must pass one of the parts, of which there is at least one. Only a column that all of them test is tested. */
    record Any(List<Guard> parts) implements Guard {
        @Override
        public Map<Integer, ValueSet> bind(Batch arguments) {
            List<Map<Integer, ValueSet>> each =
                    parts.stream().map(part -> part.bind(arguments)).toList();
            Map<Integer, ValueSet> tests = new HashMap<>();
            for (int column : each.get(0).keySet()) {
                if (each.stream().allMatch(part -> part.containsKey(column))) {
                    tests.put(
                            column,
                            ValueSet.union(
                                    each.stream().map(part -> part.get(column)).toList()));
                }
            }
            return tests;
        }

        @Override
        public List<Integer> columns() {
            return parts.get(0).columns().stream()
                    .filter(column ->
                            parts.stream().allMatch(part -> part.columns().contains(column)))
                    .toList();
        }
    }
}
