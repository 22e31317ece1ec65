package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.PairCondition;
import io.felucca.runtime.operator.Round;
import io.felucca.value.Texts;
import org.jspecify.annotations.Nullable;

/** The part of a join's condition that no index answers. */
final class PairTest {
    private final @Nullable PairCondition condition;

    PairTest(@Nullable Code<PairCondition> code, Bindings bindings) {
        condition = code == null ? null : code.instantiate(bindings);
    }

    /** Whether two rows that an index has paired match. A pair on which the condition fails does not. */
    boolean passes(Round round, byte op, long step, Batch left, int leftRow, Batch right, int rightRow) {
        if (condition == null) {
            return true;
        }
        try {
            return condition.test(left, leftRow, right, rightRow);
        } catch (RuntimeException e) {
            round.reject(op, step, Texts.row(left, leftRow) + " with " + Texts.row(right, rightRow), e);
            return false;
        }
    }
}
