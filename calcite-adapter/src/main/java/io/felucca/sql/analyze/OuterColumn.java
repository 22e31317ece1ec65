package io.felucca.sql.analyze;

import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInternalOperator;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.util.SqlVisitor;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.util.Litmus;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Marks a column of an outer query where it stands in a subquery that has aggregates. It is the same for every group, but
 * Calcite would want it in GROUP BY. The mark is the identity, and hides its operand from that one check.
 */
final class OuterColumn extends SqlInternalOperator {
    static final SqlOperator MARK = new OuterColumn();

    private OuterColumn() {
        super("OUTER_COLUMN", SqlKind.OTHER, MDX_PRECEDENCE, true, ReturnTypes.ARG0, null, OperandTypes.ANY);
    }

    /** Marks the outer columns in the select list and HAVING, unless GROUP BY has some that they may have to match. */
    static void markIn(SqlSelect select, SqlValidatorImpl validator) {
        SelectScope scope = validator.getRawSelectScope(select);
        if (scope == null || !validator.isAggregate(select)) {
            return;
        }
        SqlShuttle marker = new Marker(select, scope);
        SqlNodeList keys = select.getGroup();
        if (keys != null && !keys.equalsDeep(keys.accept(marker), Litmus.IGNORE)) {
            return;
        }
        SqlNodeList items = select.getSelectList();
        for (int i = 0; i < items.size(); i++) {
            SqlNode item = Objects.requireNonNull(items.get(i).accept(marker));
            if (items.get(i) instanceof SqlIdentifier name && item instanceof SqlCall) {
                items.set(i, Syntax.as(item, Util.last(name.names)));
            } else if (item instanceof SqlCall) {
                items.set(i, item);
            }
        }
        SqlNode having = select.getHaving();
        if (having != null) {
            select.setHaving(having.accept(marker));
        }
    }

    static RexNode convert(SqlRexContext context, SqlCall mark) {
        return context.convertExpression(mark.operand(0));
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall mark) {
        return validator.deriveType(scope, mark.operand(0));
    }

    @Override
    public void unparse(SqlWriter writer, SqlCall mark, int leftPrecedence, int rightPrecedence) {
        mark.operand(0).unparse(writer, leftPrecedence, rightPrecedence);
    }

    /** The check for columns that are not grouped is the visitor that has no handler of its own. */
    @Override
    public <R> void acceptCall(
            SqlVisitor<R> visitor, SqlCall mark, boolean onlyExpressions, SqlBasicVisitor.ArgHandler<R> handler) {
        if (!(handler instanceof SqlBasicVisitor.ArgHandlerImpl)) {
            super.acceptCall(visitor, mark, onlyExpressions, handler);
        }
    }

    private static final class Marker extends SqlShuttle {
        private final SqlSelect select;
        private final SelectScope scope;

        Marker(SqlSelect select, SelectScope scope) {
            this.select = select;
            this.scope = scope;
        }

        @Override
        public @Nullable SqlNode visit(SqlCall call) {
            if (call.isA(SqlKind.QUERY)
                    || call.getKind() == SqlKind.SCALAR_QUERY
                    || call.getOperator() instanceof OuterColumn) {
                return call;
            }
            CallCopyingArgHandler operands = new CallCopyingArgHandler(call, false);
            call.getOperator().acceptCall(this, call, true, operands);
            return operands.result();
        }

        @Override
        public SqlNode visit(SqlIdentifier name) {
            return isOuter(name) ? MARK.createCall(name.getParserPosition(), name) : name;
        }

        private boolean isOuter(SqlIdentifier name) {
            boolean alias = name.isSimple()
                    && select.getSelectList().stream()
                            .anyMatch(item -> item instanceof SqlCall aliased
                                    && aliased.getKind() == SqlKind.AS
                                    && aliased.operand(1).toString().equalsIgnoreCase(name.getSimple()));
            if (alias || name.isStar()) {
                return false;
            }
            try {
                SqlValidatorNamespace source = scope.fullyQualify(name).namespace;
                return source != null && !scope.getChildren().contains(source);
            } catch (CalciteException e) {
                // Validation will say what is wrong with the name, if anything is.
                return false;
            }
        }
    }
}
