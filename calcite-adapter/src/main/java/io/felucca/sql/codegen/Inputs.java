package io.felucca.sql.codegen;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.sql.types.Types;
import org.apache.calcite.rel.type.RelDataType;

/** How generated code reaches the row, or the pair of rows, that it works on. */
sealed interface Inputs {
    /** The parameters through which a method is given the row. */
    String parameters();

    /** The arguments that pass the row on to such a method. */
    String arguments();

    Value column(int index, MethodBody method);

    Value now(MethodBody method);

    /** The row {@code row} of the batch {@code in}. */
    record Single(RelDataType rowType) implements Inputs {
        @Override
        public String parameters() {
            return "Batch in, int row";
        }

        @Override
        public String arguments() {
            return "in, row";
        }

        @Override
        public Value column(int index, MethodBody method) {
            RelDataType declared = rowType.getFieldList().get(index).getType();
            Type type = Types.fromCalcite(declared);
            String column = "in.column(" + index + ")";
            if (!method.loops()) {
                return Value.read(type, column, "row", declared.isNullable());
            }
            String name = "column" + index;
            String slot = type.isPrimitive()
                    ? method.hoist("long[]", name, column + ".longs()") + "[row]"
                    : method.hoist("Object[]", name, column + ".objects()") + "[row]";
            String isNull = Value.NEVER;
            if (declared.isNullable() && type.isPrimitive()) {
                String mask = method.hoist("boolean[]", name + "Nulls", column + ".nulls()");
                isNull = "(" + mask + " != null && " + mask + "[row])";
            } else if (declared.isNullable()) {
                isNull = "(" + slot + " == null)";
            }
            return new Value(type, Value.decode(type, slot), isNull);
        }

        @Override
        public Value now(MethodBody method) {
            String time = method.hoist("long[]", "times", "in.times()") + "[row]";
            return new Value(Type.TIMESTAMP, time, "(" + time + " == Batch.NO_TIME)");
        }
    }

    /** A row of each side of a join. The right side's columns are numbered after the left's. */
    record Pair(RelDataType left, RelDataType right) implements Inputs {
        @Override
        public String parameters() {
            return "Batch left, int leftRow, Batch right, int rightRow";
        }

        @Override
        public String arguments() {
            return "left, leftRow, right, rightRow";
        }

        @Override
        public Value column(int index, MethodBody method) {
            boolean onLeft = index < left.getFieldCount();
            int position = onLeft ? index : index - left.getFieldCount();
            String side = onLeft ? "left" : "right";
            RelDataType type =
                    (onLeft ? left : right).getFieldList().get(position).getType();
            return Value.read(
                    Types.fromCalcite(type), side + ".column(" + position + ")", side + "Row", type.isNullable());
        }

        @Override
        public Value now(MethodBody method) {
            throw new FeluccaException(SqlState.UNSUPPORTED, "NOW() is not supported in a join's condition");
        }
    }
}
