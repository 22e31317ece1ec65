package io.felucca.sql.continuous;

import io.felucca.api.Type;
import io.felucca.runtime.set.CompareSets;
import io.felucca.runtime.set.UnionAll;
import java.util.List;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;

/** UNION ALL, INTERSECT and EXCEPT. */
final class SetLowering implements Lowering<SetOp> {
    @Override
    public Class<SetOp> type() {
        return SetOp.class;
    }

    @Override
    public int compile(SetOp operation, Compilation compilation) {
        List<Type> types = Compilation.types(operation);
        Integer[] inputs =
                operation.getInputs().stream().map(compilation::compile).toArray(Integer[]::new);
        if (operation instanceof Union) {
            return compilation.add(new UnionAll.Spec(types), inputs);
        }
        CompareSets.Kind kind = operation instanceof Intersect ? CompareSets.Kind.INTERSECT : CompareSets.Kind.EXCEPT;
        return compilation.add(new CompareSets.Spec(types, inputs.length, kind, operation.all), inputs);
    }

    @Override
    public Line explain(SetOp operation, List<String> in) {
        String name = operation instanceof Union ? "Union" : operation instanceof Intersect ? "Intersect" : "Except";
        return new Line(
                name + (operation.all ? " all" : ""),
                in.subList(0, operation.getRowType().getFieldCount()));
    }
}
