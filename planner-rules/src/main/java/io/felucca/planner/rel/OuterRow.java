package io.felucca.planner.rel;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * The input row of a node, as the subqueries in that node's expressions refer to it.
 *
 * <p>Above a GROUP BY, Calcite leaves some of those references numbered by the columns of FROM rather than by the keys,
 * and in HAVING it lists only one of the variables that stand for the row. In the ON of a
 * lateral join it lists none. All these are put right here.
 *
 * @param around the rows of the nodes whose subqueries this node is in
 */
public record OuterRow(RelNode owner, List<OuterRow> around) {
    /** The number of the column that a reference means, if it means a column of this row. */
    public Optional<Integer> column(RexFieldAccess access, RexCorrelVariable variable) {
        if (owner.getVariablesSet().contains(variable.id)) {
            RelDataType row = owner instanceof Join || owner instanceof Correlate
                    ? owner.getRowType()
                    : owner.getInput(0).getRowType();
            Optional<Integer> key = variable.getType().getFieldNames().equals(row.getFieldNames())
                    ? Optional.empty()
                    : groupKey(access, variable);
            int column = key.orElse(access.getField().getIndex());
            if (column >= row.getFieldCount() || !sameType(row.getFieldList().get(column), access.getField())) {
                throw unsupported(access);
            }
            return Optional.of(column);
        }
        if (around.stream().anyMatch(outer -> outer.owner.getVariablesSet().contains(variable.id))) {
            return Optional.empty();
        }
        Optional<Integer> ofLateral = inLateralCondition(access, variable);
        if (ofLateral.isPresent()) {
            return ofLateral;
        }
        Optional<Integer> key = unlisted(access, variable);
        if (key.isPresent()
                && around.stream()
                        .anyMatch(outer -> outer.unlisted(access, variable).isPresent())) {
            throw unsupported(access);
        }
        return key;
    }

    public static FeluccaException unsupported(RexFieldAccess access) {
        return new FeluccaException(
                SqlState.UNSUPPORTED,
                "a subquery in this place cannot refer to the outer column "
                        + access.getField().getName());
    }

    /** The ON of a lateral join becomes a filter on its right side, where an unlisted variable is the joined row. */
    private Optional<Integer> inLateralCondition(RexFieldAccess access, RexCorrelVariable variable) {
        RelNode join = owner instanceof Filter && !around.isEmpty() ? around.get(around.size() - 1).owner : owner;
        if (!(join instanceof Correlate lateral)
                || !(owner instanceof Correlate || lateral.getRight().equals(owner))
                || !isFrom(lateral, access, variable)) {
            return Optional.empty();
        }
        int column = access.getField().getIndex();
        int leftWidth = lateral.getLeft().getRowType().getFieldCount();
        return owner instanceof Correlate
                ? Optional.of(column).filter(left -> left < leftWidth)
                : Optional.of(column - leftWidth).filter(right -> right >= 0);
    }

    private Optional<Integer> unlisted(RexFieldAccess access, RexCorrelVariable variable) {
        if (!(owner instanceof Filter having && having.getInput() instanceof Aggregate groups)) {
            return Optional.empty();
        }
        return variable.getType().equals(groups.getRowType())
                ? Optional.of(access.getField().getIndex())
                : groupKey(access, variable);
    }

    /** If the row is a group and the reference is to a column of FROM, the key that is that column. */
    private Optional<Integer> groupKey(RexFieldAccess access, RexCorrelVariable variable) {
        RelNode input = owner.getInput(0);
        if (owner instanceof Project && input instanceof Filter having) {
            input = having.getInput();
        }
        if (owner.getInputs().size() > 1 || owner instanceof Correlate || !(input instanceof Aggregate aggregate)) {
            return Optional.empty();
        }
        List<Integer> keys = aggregate.getGroupSet().asList();
        int index = access.getField().getIndex();
        if (aggregate.getInput() instanceof Project project && isFrom(project.getInput(), access, variable)) {
            return IntStream.range(0, keys.size())
                    .filter(key -> project.getProjects().get(keys.get(key)) instanceof RexInputRef column
                            && column.getIndex() == index)
                    .boxed()
                    .findFirst();
        }
        return Optional.of(keys.indexOf(index))
                .filter(key -> key >= 0 && isFrom(aggregate.getInput(), access, variable));
    }

    private static boolean isFrom(RelNode rel, RexFieldAccess access, RexCorrelVariable variable) {
        List<RelDataTypeField> fields = rel.getRowType().getFieldList();
        if (fields.size() != variable.getType().getFieldCount()) {
            return false;
        }
        // A join makes its names unique with digits.
        RelDataTypeField field = fields.get(access.getField().getIndex());
        return sameType(field, access.getField()) && stem(field).equalsIgnoreCase(stem(access.getField()));
    }

    private static String stem(RelDataTypeField field) {
        return field.getName().replaceFirst("\\d+$", "");
    }

    private static boolean sameType(RelDataTypeField a, RelDataTypeField b) {
        RelDataType first = a.getType();
        RelDataType second = b.getType();
        return first.getSqlTypeName() == second.getSqlTypeName()
                || (SqlTypeUtil.isCharacter(first) && SqlTypeUtil.isCharacter(second))
                || (SqlTypeUtil.isBinary(first) && SqlTypeUtil.isBinary(second));
    }
}
