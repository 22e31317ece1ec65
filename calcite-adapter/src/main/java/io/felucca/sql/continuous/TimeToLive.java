package io.felucca.sql.continuous;

import io.felucca.planner.clock.IdleKeysLeave;
import io.felucca.runtime.operator.KeyedOperator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.window.IdleKeys;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/** Applies {@code state_ttl} to a plan's keyed operators as they are compiled. */
final class TimeToLive {
    /** No key lives this long, and adding it to a time cannot overflow. */
    private static final long LONGEST_MILLIS = Long.MAX_VALUE / 8;

    private final long millis;
    private final Set<RelNode> reporting = Collections.newSetFromMap(new IdentityHashMap<>());

    /** With the greatest long, keys are kept for ever. */
    TimeToLive(long millis) {
        this.millis = millis;
    }

    /** Notes that what stands above a node is ready for the rows that leave with its keys. */
    void reportLeaving(RelNode rel) {
        reporting.add(rel);
    }

    boolean reportsLeaving(RelNode rel) {
        return reporting.contains(rel);
    }

    /** The operator to run for one that a node's lowering asks for. */
    OperatorSpec apply(OperatorSpec spec, RelNode owner) {
        return millis < LONGEST_MILLIS
                        && spec instanceof KeyedOperator.Spec keyed
                        && !keyed.keys().isEmpty()
                        && IdleKeysLeave.appliesTo(owner)
                ? new IdleKeys.Spec(keyed, millis, reportsLeaving(owner))
                : spec;
    }
}
