package io.felucca.sql.analyze;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.session.Prepared;
import io.felucca.sql.types.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/** The types of one query's parameters. They are kept by number, as validation copies nodes. The first one given holds. */
final class ParameterTypes {
    private static final int WIDE_SCALE = 18;

    private final TreeMap<Integer, SqlDynamicParam> seen = new TreeMap<>();
    private final Map<Integer, Prepared.Parameter> typed = new HashMap<>();

    /** The types that values have given; null if the statement cannot be planned again for its values. */
    private final @Nullable Map<Integer, Type> ofValues;

    private ParameterTypes(@Nullable Map<Integer, Type> ofValues) {
        this.ofValues = ofValues;
    }

    static ParameterTypes fixed() {
        return new ParameterTypes(null);
    }

    static ParameterTypes following(Map<Integer, Type> ofValues) {
        return new ParameterTypes(ofValues);
    }

    void add(SqlDynamicParam parameter) {
        seen.putIfAbsent(parameter.getIndex(), parameter);
        Type type = ofValues == null ? null : ofValues.get(parameter.getIndex());
        if (type != null) {
            fix(parameter, type);
        }
    }

    boolean followsValues() {
        return ofValues != null;
    }

    /** Nothing shows the parameter's type, so it has this one until it has a value. */
    void guess(SqlDynamicParam parameter, Type type) {
        if (!followsValues()) {
            throw untyped(parameter);
        }
        typed.putIfAbsent(
                parameter.getIndex(), new Prepared.Parameter(new Field(name(parameter), type, true), false, true));
    }

    boolean isUntyped(SqlNode node) {
        return node instanceof SqlDynamicParam parameter && !typed.containsKey(parameter.getIndex());
    }

    @Nullable
    RelDataType typeOf(SqlDynamicParam parameter) {
        Prepared.Parameter known = typed.get(parameter.getIndex());
        return known == null ? null : Types.toCalcite(known.field().type(), true);
    }

    /** The parameter goes straight into a column or a CAST, and may be rounded to fit. */
    void assign(SqlDynamicParam parameter, Field column) {
        typed.putIfAbsent(
                parameter.getIndex(), new Prepared.Parameter(new Field(column.name(), column.type(), true), true));
    }

    void fix(SqlDynamicParam parameter, Type type) {
        typed.putIfAbsent(parameter.getIndex(), new Prepared.Parameter(new Field(name(parameter), type, true), false));
    }

    /** The parameter has the first of these types, unless its value is one of another. */
    void offer(SqlDynamicParam parameter, List<Type> types) {
        Field field = new Field(name(parameter), types.get(0), true);
        List<Type> others = followsValues() ? List.copyOf(types.subList(1, types.size())) : List.of();
        typed.putIfAbsent(parameter.getIndex(), new Prepared.Parameter(field, false, false, others));
    }

    /** Whether the node is {@code ARRAY[?, ?]}, with nothing to show the type of its elements. */
    boolean isUntypedArray(SqlNode node) {
        return node.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR
                && ((SqlCall) node).operandCount() > 0
                && ((SqlCall) node).getOperandList().stream().allMatch(this::isUntyped);
    }

    /** Types the elements of such an array by the array or vector that it must be. Leaves any other node alone. */
    void fillArray(SqlNode node, Type wanted) {
        Type element = wanted.isVector() ? Type.DOUBLE : wanted.element();
        if (element != null && isUntypedArray(node)) {
            ((SqlCall) node).getOperandList().forEach(operand -> like((SqlDynamicParam) operand, element));
        }
    }

    /** The parameter stands beside a value of this type, whose length or scale must not limit it. */
    void like(SqlDynamicParam parameter, Type neighbour) {
        fix(parameter, Types.widened(neighbour, WIDE_SCALE));
    }

    static String name(SqlDynamicParam parameter) {
        return "?" + (parameter.getIndex() + 1);
    }

    /** Checks that validation has given a type to every parameter in a tree. */
    void requireTyped(SqlNode valid) {
        valid.accept(new SqlBasicVisitor<@Nullable Void>() {
            @Override
            public @Nullable Void visit(SqlDynamicParam parameter) {
                if (isUntyped(parameter)) {
                    throw untyped(parameter);
                }
                return null;
            }
        });
    }

    /** Every parameter, in order. */
    List<Prepared.Parameter> all() {
        List<Prepared.Parameter> all = new ArrayList<>();
        for (SqlDynamicParam parameter : seen.values()) {
            Prepared.Parameter known = typed.get(parameter.getIndex());
            if (known == null) {
                throw untyped(parameter);
            }
            all.add(known);
        }
        return List.copyOf(all);
    }

    private static FeluccaException untyped(SqlDynamicParam parameter) {
        return Syntax.invalid(
                parameter,
                "nothing shows the type of parameter " + (parameter.getIndex() + 1)
                        + ". Give it one with CAST, as in CAST(? AS INT).");
    }
}
