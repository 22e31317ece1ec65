package io.felucca.sql.modify;

import io.felucca.api.Field;
import io.felucca.session.Relation;
import io.felucca.sql.analyze.Modifications;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/**
 * Types the bare parameters of a MERGE's source, so that the usual upsert needs no casts. In
 * {@code USING (VALUES (?, ?)) AS s (k, v)} or {@code USING (SELECT ? AS k, ? AS v) AS s}, each takes the type of the
 * target's column that the statement assigns it to, or else equates it with.
 */
final class SourceParameters {
    private final String sourceAlias;
    private final String targetAlias;
    private final Relation target;
    private final Map<String, Field> uses = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private SourceParameters(String sourceAlias, String targetAlias, Relation target) {
        this.sourceAlias = sourceAlias;
        this.targetAlias = targetAlias;
        this.target = target;
    }

    /** Marks the parameters in the source's tree. {@code columns} gives the target's columns that a clause sets. */
    static void type(Syntax syntax, Relation target, Function<Syntax.Clause, List<Integer>> columns) {
        if (!(syntax.source() instanceof SqlCall aliased) || aliased.getKind() != SqlKind.AS) {
            return;
        }
        List<String> names = aliased.getOperandList().stream()
                .skip(1)
                .map(name -> ((SqlIdentifier) name).getSimple())
                .toList();
        SourceParameters parameters =
                new SourceParameters(names.get(0), syntax.alias().getSimple(), target);
        for (Syntax.Clause clause : syntax.clauses()) {
            List<Integer> set = columns.apply(clause);
            for (int i = 0; i < set.size(); i++) {
                parameters.use(clause.values().get(i), target.fields().get(set.get(i)));
            }
        }
        parameters.equalities(Objects.requireNonNull(syntax.condition()));
        parameters.mark(aliased.operand(0), names.subList(1, names.size()));
    }

    private void use(SqlNode node, Field column) {
        String name = columnOf(sourceAlias, node);
        if (name != null) {
            uses.putIfAbsent(name, column);
        }
    }

    private static @Nullable String columnOf(String alias, SqlNode node) {
        if (node instanceof SqlIdentifier name
                && (name.isSimple() || name.names.get(0).equalsIgnoreCase(alias))) {
            return name.names.get(name.names.size() - 1);
        }
        return null;
    }

    private void equalities(SqlNode condition) {
        if (condition.getKind() == SqlKind.AND) {
            ((SqlCall) condition).getOperandList().forEach(this::equalities);
        } else if (condition.getKind() == SqlKind.EQUALS) {
            SqlCall equality = (SqlCall) condition;
            for (int side = 0; side < 2; side++) {
                String name = columnOf(targetAlias, equality.operand(side));
                for (Field field : target.fields()) {
                    if (field.name().equalsIgnoreCase(name)) {
                        use(equality.operand(1 - side), field);
                    }
                }
            }
        }
    }

    /** Marks a query's parameters, given the names that follow its alias. */
    private void mark(SqlNode query, List<String> names) {
        if (query.getKind() == SqlKind.VALUES) {
            for (SqlNode row : ((SqlCall) query).getOperandList()) {
                for (int i = 0; i < Math.min(names.size(), ((SqlCall) row).operandCount()); i++) {
                    markOperand((SqlCall) row, i, names.get(i));
                }
            }
        } else if (query instanceof SqlSelect select) {
            SqlNodeList items = select.getSelectList();
            for (int i = 0; i < items.size(); i++) {
                if (items.get(i) instanceof SqlCall item && item.getKind() == SqlKind.AS) {
                    markOperand(
                            item,
                            0,
                            i < names.size() ? names.get(i) : item.operand(1).toString());
                }
            }
        }
    }

    private void markOperand(SqlCall call, int operand, String name) {
        Field column = uses.get(name);
        if (column != null && call.operand(operand) instanceof SqlDynamicParam parameter) {
            call.setOperand(operand, Modifications.assigned(parameter, column));
        }
    }
}
