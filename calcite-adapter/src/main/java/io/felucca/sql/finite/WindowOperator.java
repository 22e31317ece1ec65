package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.runtime.scan.Batches;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The functions that share one OVER clause. It yields the input's columns and then theirs, a partition at a time.
 *
 * @param partitionKeys how many of the input's leading columns are partitioned by
 */
record WindowOperator(
        Operator input, int partitionKeys, RowOrder order, WindowFrame frame, List<WindowFunction> functions)
        implements Operator {
    @Override
    public List<Field> fields() {
        return Stream.concat(input.fields().stream(), functions.stream().map(WindowFunction::field))
                .toList();
    }

    @Override
    public Description describe() {
        List<String> names = names();
        String partition =
                partitionKeys == 0 ? "" : " partitioned by " + String.join(", ", names.subList(0, partitionKeys));
        String ordered = order.keys().isEmpty() ? "" : " ordered by " + order.text(names);
        return new Description(
                "Over " + String.join(", ", names.subList(input.fields().size(), names.size())) + partition + ordered,
                input);
    }

    @Override
    public Batches open(Frame run) {
        return Reading.deferred(run, memory -> {
            Batch rows = Rows.readAll(run, input, memory);

            Keys partitions = new Keys(input.types().subList(0, partitionKeys), memory);
            int[] partitionOf = partitions.add(rows);
            int[] ends = new int[partitions.keys().size()];
            int[] sorted = byPartition(order.sort(rows, run), partitionOf, ends);
            Column[] columns = new Column[rows.width() + functions.size()];
            List<Type> types = types();
            Arrays.setAll(columns, i -> i < rows.width() ? rows.column(i) : new Column(types.get(i), rows.size()));
            for (int i = 0; i < ends.length; i++) {
                int[] members = Arrays.copyOfRange(sorted, i == 0 ? 0 : ends[i - 1], ends[i]);
                Partition partition = new Partition(run, rows, members, order, frame);
                for (int f = 0; f < functions.size(); f++) {
                    functions.get(f).evaluate(partition, columns[rows.width() + f], memory);
                }
            }
            return Reading.of(run, new Batch(columns, rows.size()), sorted);
        });
    }

    /** Brings each partition's rows together, keeping their order, and notes in {@code ends} where each ends. */
    private static int[] byPartition(int[] rows, int[] partitionOf, int[] ends) {
        int[] sizes = new int[ends.length];
        for (int partition : partitionOf) {
            sizes[partition]++;
        }
        for (int i = 1; i < ends.length; i++) {
            ends[i] = ends[i - 1] + sizes[i - 1];
        }
        int[] grouped = new int[rows.length];
        for (int row : rows) {
            grouped[ends[partitionOf[row]]++] = row;
        }
        return grouped;
    }
}
