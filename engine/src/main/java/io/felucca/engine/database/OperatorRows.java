package io.felucca.engine.database;

import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.engine.query.ContinuousQuery;
import io.felucca.runtime.measure.Adaptation;
import io.felucca.runtime.measure.Measurement;
import io.felucca.runtime.share.Membership;
import io.felucca.sql.continuous.Outline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The rows of {@code sys.operators}. */
final class OperatorRows {
    static final List<Field> FIELDS = List.of(
            new Field("query_id", Type.BIGINT, true),
            new Field("id", Type.BIGINT, true),
            new Field("operator", Type.VARCHAR, true),
            new Field("rows_in", Type.BIGINT, true),
            new Field("rows_out", Type.BIGINT, true),
            new Field("selectivity", Type.DOUBLE, true),
            new Field("time_ms", Type.DOUBLE, true),
            new Field("state_bytes", Type.BIGINT, true),
            new Field("present_order", Type.VARCHAR, true),
            new Field("reorders", Type.BIGINT, true),
            new Field("probes", Type.BIGINT, true),
            new Field("shared_with", Type.VARCHAR, true),
            new Field("reused_rows", Type.BIGINT, true));

    private OperatorRows() {}

    static List<List<?>> of(ContinuousQuery query) {
        ContinuousQuery.Operators operators = query.operators();
        List<Measurement> measurements = operators.measurements();
        Map<Integer, Outline> lines = query.plan().outline().byOperator();
        List<List<?>> rows = new ArrayList<>();
        for (int operator = 0; operator < measurements.size(); operator++) {
            Measurement measured = measurements.get(operator);
            Adaptation adaptation = measured.adaptation();
            Membership.Shared shared = operators.shared().getOrDefault(operator, Membership.Shared.NOTHING);
            Outline line = lines.get(operator);
            rows.add(Arrays.asList(
                    query.queryId(),
                    operator + 1L,
                    line == null ? null : line.text(),
                    measured.rowsIn(),
                    measured.rowsOut(),
                    measured.selectivity().isPresent() ? measured.selectivity().getAsDouble() : null,
                    measured.nanos() / 1e6,
                    measured.stateBytes(),
                    adaptation == null ? null : adaptation.order(),
                    adaptation == null ? null : adaptation.reorders(),
                    adaptation == null ? null : adaptation.probes(),
                    shared.others().isEmpty() ? null : shared.names(),
                    shared.reusedRows()));
        }
        return rows;
    }
}
