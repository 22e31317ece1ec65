package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.sql.scalar.Casts;
import io.felucca.value.Footprint;
import io.felucca.value.Ordering;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** The rows of a subquery, for comparing a row with all of them in three-valued logic. */
final class RowSet {
    private static final int ENTRY_BYTES = 64;

    private final List<Type> soughtTypes;
    private final List<Type> memberTypes;
    private final List<Type> common = new ArrayList<>();
    private final Run.Allowance memory;
    private final Set<List<@Nullable Object>> complete = new HashSet<>();
    private final Set<List<@Nullable Object>> withNulls = new HashSet<>();
    private @Nullable Object least;
    private @Nullable Object greatest;

    RowSet(List<Type> soughtTypes, List<Type> memberTypes, Run.Allowance memory) {
        this.soughtTypes = soughtTypes;
        this.memberTypes = memberTypes;
        this.memory = memory;
        for (int i = 0; i < soughtTypes.size(); i++) {
            common.add(Casts.common(soughtTypes.get(i), memberTypes.get(i)));
        }
    }

    void add(Batch batch) {
        for (int row = 0; row < batch.size(); row++) {
            List<@Nullable Object> member = convert(Rows.values(batch, row, 0, batch.width()), memberTypes);
            if ((member.contains(null) ? withNulls : complete).add(member)) {
                memory.take(ENTRY_BYTES + Footprint.of(member));
            }
        }
    }

    /** {@code row <comparison> SOME (these rows)}. Only equality and inequality compare rows of several columns. */
    @Nullable
    Boolean some(SqlKind comparison, List<@Nullable Object> row) {
        List<@Nullable Object> sought = convert(row, soughtTypes);
        boolean hasNull = sought.contains(null);
        if (comparison == SqlKind.EQUALS) {
            if (!hasNull && complete.contains(sought)) {
                return true;
            }
            boolean unknown = withNulls.stream().anyMatch(member -> !differ(member, sought))
                    || (hasNull && complete.stream().anyMatch(member -> !differ(member, sought)));
            return unknown ? null : false;
        }
        boolean found = comparison == SqlKind.NOT_EQUALS
                ? Stream.concat(complete.stream(), withNulls.stream()).anyMatch(member -> differ(member, sought))
                : !hasNull && !complete.isEmpty() && holdsForExtreme(comparison, sought.get(0));
        if (found) {
            return true;
        }
        boolean unknown = !withNulls.isEmpty() || (hasNull && !complete.isEmpty());
        return unknown ? null : false;
    }

    private boolean holdsForExtreme(SqlKind comparison, @Nullable Object value) {
        if (least == null) {
            least = Collections.min(complete, Ordering::compare).get(0);
            greatest = Collections.max(complete, Ordering::compare).get(0);
        }
        return switch (comparison) {
            case LESS_THAN -> Ordering.compare(value, greatest) < 0;
            case LESS_THAN_OR_EQUAL -> Ordering.compare(value, greatest) <= 0;
            case GREATER_THAN -> Ordering.compare(value, least) > 0;
            default -> Ordering.compare(value, least) >= 0;
        };
    }

    /** Whether two rows are known to be unequal, whatever their NULLs stand for. */
    private static boolean differ(List<@Nullable Object> a, List<@Nullable Object> b) {
        for (int i = 0; i < a.size(); i++) {
            Object x = a.get(i);
            Object y = b.get(i);
            if (x != null && y != null && !x.equals(y)) {
                return true;
            }
        }
        return false;
    }

    private List<@Nullable Object> convert(List<@Nullable Object> row, List<Type> types) {
        List<@Nullable Object> converted = new ArrayList<>(row.size());
        for (int i = 0; i < row.size(); i++) {
            Object value = row.get(i);
            Type type = common.get(i);
            converted.add(value == null || types.get(i).equals(type) ? value : Casts.cast(value, types.get(i), type));
        }
        return converted;
    }
}
