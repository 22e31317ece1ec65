package io.felucca.sql.analyze;

import io.felucca.api.Type;
import io.felucca.sql.parse.Dialect;
import io.felucca.sql.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, with hidden columns, declared spellings, plug-in types and our typing of parameters. */
final class Validator extends SqlValidatorImpl {
    private static final Config CONFIG = Config.DEFAULT
            .withIdentifierExpansion(true)
            .withConformance(Dialect.CONFORMANCE)
            .withTypeCoercionFactory(Coercions::new);

    private final Functions functions;
    private final ParameterTypes parameters;
    private @Nullable SqlSelect outermost;

    Validator(Functions functions, ParameterTypes parameters, SqlValidatorCatalogReader catalog) {
        super(functions, catalog, Types.factory(), CONFIG);
        this.functions = functions;
        this.parameters = parameters;
    }

    @Override
    public SqlNode validate(SqlNode query) {
        List<SqlSelect> selects = Syntax.outermostSelects(query);
        outermost = selects.size() == 1 ? selects.get(0) : null;
        return super.validate(query);
    }

    /** A name such as {@code user} or {@code pi} is always a column. */
    @Override
    public @Nullable SqlCall makeNullaryCall(SqlIdentifier name) {
        return null;
    }

    @Override
    public SqlNode expandSelectExpr(
            SqlNode item, SelectScope scope, SqlSelect select, Map<String, SqlNode> expansions) {
        SqlNode expanded = super.expandSelectExpr(item, scope, select, expansions);
        if (item != expanded && item instanceof SqlIdentifier written && expanded instanceof SqlIdentifier declared) {
            // The caller labels the column as the item spells it.
            written.setNames(List.of(Util.last(declared.names)), null);
        }
        return expanded;
    }

    /** Expands each {@code *} first, to leave out hidden columns. Only the result's own labels may repeat. */
    @Override
    protected RelDataType validateSelectList(SqlNodeList items, SqlSelect select, RelDataType target) {
        SqlNodeList expanded = new SqlNodeList(items.getParserPosition());
        Set<String> labels = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (SqlNode item : items) {
            if (!Syntax.isStar(item)) {
                expanded.add(item);
                continue;
            }
            for (SqlNode column : expandStar(SqlNodeList.of(item), select, false)) {
                if (!(SqlUtil.stripAs(column) instanceof SqlIdentifier name)) {
                    expanded.add(column);
                } else if (!isHidden(getWhereScope(select).fullyQualify(name).namespace, Util.last(name.names))) {
                    String label = Util.last(name.names);
                    String unique = SqlValidatorUtil.uniquify(label, labels, SqlValidatorUtil.EXPR_SUGGESTER);
                    expanded.add(select == outermost || unique.equals(label) ? name : Syntax.as(name, unique));
                }
            }
        }
        return super.validateSelectList(expanded, select, target);
    }

    private static boolean isHidden(@Nullable SqlValidatorNamespace namespace, String column) {
        SqlValidatorTable table = namespace == null ? null : namespace.getTable();
        Source source = table == null ? null : table.unwrap(Source.class);
        return source != null && source.hides(column);
    }

    /** Turns NATURAL into USING, since streams would otherwise also be joined on ROWTIME. */
    @Override
    protected void validateJoin(SqlJoin join, SqlValidatorScope scope) {
        if (join.isNatural() && join.getCondition() == null) {
            SqlParserPos position = join.getParserPosition();
            List<String> left = visibleColumns(join.getLeft(), getJoinScope(join));
            List<String> right = visibleColumns(join.getRight(), getJoinScope(join));
            SqlNodeList common = new SqlNodeList(position);
            left.stream()
                    .distinct()
                    .filter(name -> right.stream().anyMatch(name::equalsIgnoreCase))
                    .forEach(name -> common.add(new SqlIdentifier(name, position)));
            join.setOperand(1, SqlLiteral.createBoolean(false, position));
            join.setOperand(4, (common.isEmpty() ? JoinConditionType.ON : JoinConditionType.USING).symbol(position));
            join.setOperand(5, common.isEmpty() ? SqlLiteral.createBoolean(true, position) : common);
        }
        super.validateJoin(join, scope);
    }

    private List<String> visibleColumns(SqlNode from, SqlValidatorScope scope) {
        if (from instanceof SqlJoin join) {
            List<String> columns = new ArrayList<>(visibleColumns(join.getLeft(), getJoinScope(join)));
            columns.addAll(visibleColumns(join.getRight(), getJoinScope(join)));
            return columns;
        }
        validateFrom(from, unknownType, scope);
        SqlValidatorNamespace namespace = Objects.requireNonNull(getNamespace(from));
        return namespace.getRowType().getFieldNames().stream()
                .filter(name -> !isHidden(namespace, name))
                .toList();
    }

    @Override
    public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
        RelDataType known = node instanceof SqlDynamicParam parameter ? parameters.typeOf(parameter) : null;
        if (known != null) {
            return known;
        }
        if (node instanceof SqlCall call && !call.isA(SqlKind.QUERY) && getValidatedNodeTypeIfKnown(call) == null) {
            new ParameterInference(parameters, functions, scope).infer(call);
            if (call.getKind() == SqlKind.CAST && call.operand(1) instanceof SqlDataTypeSpec target) {
                castBytes(call, deriveType(scope, call.operand(0)), target.deriveType(this));
            }
        }
        return super.deriveType(scope, node);
    }

    /** Calcite knows no cast between a plug-in's type and its bytes. */
    private void castBytes(SqlCall cast, RelDataType from, RelDataType to) {
        if (Types.isAbstract(from) || Types.isAbstract(to)) {
            boolean same = from.getFamily().equals(to.getFamily()) || SqlTypeUtil.isNull(from);
            if (!same && !SqlTypeUtil.isBinary(from) && !SqlTypeUtil.isBinary(to)) {
                throw Syntax.invalid(cast, "cannot cast " + Types.fromCalcite(from) + " to " + Types.fromCalcite(to));
            }
            setValidatedNodeType(cast, typeFactory.createTypeWithNullability(to, from.isNullable()));
        }
    }

    @Override
    public @Nullable RelDataType getValidatedNodeTypeIfKnown(SqlNode node) {
        RelDataType known = node instanceof SqlDynamicParam parameter ? parameters.typeOf(parameter) : null;
        return known == null ? super.getValidatedNodeTypeIfKnown(node) : known;
    }

    @Override
    protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {
        if (node instanceof SqlDynamicParam parameter) {
            if (parameters.isUntyped(parameter)) {
                if (inferred.equals(unknownType) || SqlTypeUtil.isNull(inferred) || inferred.isStruct()) {
                    throw ParameterTypes.untyped(parameter);
                }
                Type type = Types.fromCalcite(inferred);
                parameters.like(parameter, type);
            }
            return;
        }
        if (node instanceof SqlCall call && call.getOperator() instanceof PluginCall) {
            deriveType(scope, call);
        } else if (node instanceof SqlCall call) {
            new ParameterInference(parameters, functions, scope).infer(call);
        }
        super.inferUnknownTypes(inferred, scope, node);
    }
}
