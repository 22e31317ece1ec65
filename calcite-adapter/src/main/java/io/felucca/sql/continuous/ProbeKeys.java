package io.felucca.sql.continuous;

import io.felucca.api.Type;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.runtime.join.JoinInput;
import io.felucca.runtime.join.TableProbe;
import io.felucca.session.Relation;
import io.felucca.sql.types.Types;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Finds the key by which a lookup could read its table from the store. */
final class ProbeKeys {
    private ProbeKeys() {}

    /**
     * The longest run of an index's leading columns that the lookup equates with the stream's, or null if there is
     * none.
     */
    static TableProbe.@Nullable Key of(JoinInput stream, JoinInput lookedUp, RelNode tables) {
        if (!(StreamProperties.belowCalculations(tables) instanceof TableScan scan)) {
            return null;
        }
        Relation table = ScanLowering.relation(scan);
        Map<Integer, Integer> streamColumnOf = new LinkedHashMap<>();
        for (int i = 0; i < stream.keys().size(); i++) {
            int column = columnOfScan(tables, lookedUp.keys().get(i));
            if (column >= 0 && isSearchable(lookedUp.types().get(lookedUp.keys().get(i)))) {
                streamColumnOf.put(column, stream.keys().get(i));
            }
        }
        List<Integer> columns = Stream.concat(
                        Stream.of(table.primaryKey()), table.indexes().stream().map(Relation.Index::columns))
                .map(index ->
                        index.stream().takeWhile(streamColumnOf::containsKey).toList())
                .max(Comparator.comparingInt(List::size))
                .orElseThrow();
        List<Integer> streamColumns = columns.stream().map(streamColumnOf::get).toList();
        return columns.isEmpty()
                ? null
                : new TableProbe.Key(
                        streamColumns,
                        streamColumns.stream().map(stream.types()::get).toList(),
                        columns);
    }

    /** The scan's column that a column above it is, or -1 if it is computed. */
    private static int columnOfScan(RelNode rel, int column) {
        if (rel instanceof Project project) {
            return withoutWidening(project.getProjects().get(column)) instanceof RexInputRef source
                    ? columnOfScan(project.getInput(), source.getIndex())
                    : -1;
        }
        return rel instanceof Filter filter ? columnOfScan(filter.getInput(), column) : column;
    }

    /** A cast to a larger integer or to unlimited text changes no value. */
    private static RexNode withoutWidening(RexNode expression) {
        if (!(expression instanceof RexCall cast && cast.isA(SqlKind.CAST))) {
            return expression;
        }
        Type from = Types.fromCalcite(cast.getOperands().get(0).getType());
        Type to = Types.fromCalcite(cast.getType());
        boolean widens =
                from.isInteger() ? to.isInteger() : from.kind() == Type.Kind.VARCHAR && to.equals(Type.VARCHAR);
        return widens ? cast.getOperands().get(0) : expression;
    }

    private static boolean isSearchable(Type type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, VARCHAR, DATE, TIME, TIMESTAMP -> true;
            default -> false;
        };
    }
}
