package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Joins outer rows, on the left, to a subquery. The subquery may depend on them through {@link Domain} leaves. It is no
 * {@code Join}, since the rules for those would not hold.
 */
public final class SubqueryJoin extends BiRel implements StreamRel {
    /** What is given for an outer row. */
    public enum Kind {
        /** The row, if it has a match. */
        SEMI,
        /** The row, if it has no match and no doubtful one. */
        ANTI,
        /** The row and a BOOLEAN: TRUE if it has a match, else NULL if it has a doubtful one, else FALSE. */
        MARK,
        /** The row, its only match or else NULLs, and how many matches it has: 0, 1, or 2 for more. */
        SINGLE,
        /** The row with each match. */
        INNER,
        /** The row with each match, or else with NULLs. */
        LEFT;

        /** Whether the subquery's columns follow the outer row's. */
        public boolean showsRight() {
            return this == SINGLE || pairs();
        }

        /** Whether an outer row can be given more than once. */
        public boolean pairs() {
            return this == INNER || this == LEFT;
        }
    }

    private final Kind kind;
    private final List<RexNode> conditions;
    private final List<Integer> domain;
    private final boolean lookup;

    /**
     * A join.
     *
     * @param conditions over both inputs: that of a match, and then any under which a pair is doubtful
     * @param domain the left columns whose values the subquery's {@link Domain} leaves have
     * @param lookup whether an outer row sees the subquery as it is when the row arrives, and is never retracted
     */
    public SubqueryJoin(
            RelNode left, RelNode right, Kind kind, List<RexNode> conditions, List<Integer> domain, boolean lookup) {
        super(left.getCluster(), left.getTraitSet(), left, right);
        this.kind = kind;
        this.conditions = List.copyOf(conditions);
        this.domain = List.copyOf(domain);
        this.lookup = lookup;
    }

    public Kind kind() {
        return kind;
    }

    public RexNode condition() {
        return conditions.get(0);
    }

    @Override
    public List<RexNode> expressions() {
        return conditions;
    }

    public List<Integer> domain() {
        return domain;
    }

    public boolean isLookup() {
        return lookup;
    }

    /** This join as a lookup by other rows with the same columns. */
    public SubqueryJoin asLookup(RelNode rows) {
        return new SubqueryJoin(rows, right, kind, conditions, domain, true);
    }

    @Override
    protected RelDataType deriveRowType() {
        RelDataTypeFactory types = getCluster().getTypeFactory();
        RelDataTypeFactory.Builder row =
                types.builder().addAll(left.getRowType().getFieldList());
        if (kind.showsRight()) {
            for (RelDataTypeField field : right.getRowType().getFieldList()) {
                RelDataType type = field.getType();
                row.add(field.getName(), kind == Kind.INNER ? type : types.createTypeWithNullability(type, true));
            }
        }
        if (kind == Kind.MARK) {
            row.add("found", SqlTypeName.BOOLEAN).nullable(conditions.size() > 1);
        } else if (kind == Kind.SINGLE) {
            row.add("matches", SqlTypeName.INTEGER);
        }
        return row.uniquify().build();
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new SubqueryJoin(inputs.get(0), inputs.get(1), kind, conditions, domain, lookup);
    }

    @Override
    public RelNode accept(RexShuttle shuttle) {
        List<RexNode> visited = shuttle.apply(conditions);
        return visited.equals(conditions) ? this : new SubqueryJoin(left, right, kind, visited, domain, lookup);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer)
                .item("kind", kind)
                .item("conditions", conditions)
                .itemIf("domain", domain, !domain.isEmpty())
                .itemIf("lookup", true, lookup);
    }

    @Override
    public Retraction retraction() {
        boolean onlyGrows = (kind == Kind.SEMI || kind == Kind.INNER)
                && getInputs().stream().allMatch(StreamProperties::isInsertOnly);
        return lookup || onlyGrows ? Retraction.NEVER : Retraction.ANY_ORDER;
    }
}
