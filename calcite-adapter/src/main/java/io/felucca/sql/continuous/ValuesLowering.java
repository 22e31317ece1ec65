package io.felucca.sql.continuous;

import io.felucca.api.Type;
import io.felucca.runtime.join.ConstantRows;
import io.felucca.sql.codegen.Literals;
import io.felucca.sql.scalar.Casts;
import io.felucca.sql.types.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexLiteral;
import org.jspecify.annotations.Nullable;

/** VALUES, and the one row that a SELECT with no FROM reads. */
final class ValuesLowering implements Lowering<Values> {
    @Override
    public Class<Values> type() {
        return Values.class;
    }

    @Override
    public int compile(Values values, Compilation compilation) {
        List<Type> types = Compilation.types(values);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (List<RexLiteral> tuple : values.getTuples()) {
            List<@Nullable Object> row = new ArrayList<>();
            for (RexLiteral literal : tuple) {
                Object value = Literals.value(literal);
                row.add(
                        value == null
                                ? null
                                : Casts.cast(value, Types.fromCalcite(literal.getType()), types.get(row.size())));
            }
            rows.add(row);
        }
        return compilation.add(new ConstantRows.Spec(types, rows));
    }

    @Override
    public Line explain(Values values, List<String> in) {
        int rows = values.getTuples().size();
        return new Line(
                "Values, " + rows + (rows == 1 ? " row" : " rows"),
                values.getRowType().getFieldNames());
    }
}
