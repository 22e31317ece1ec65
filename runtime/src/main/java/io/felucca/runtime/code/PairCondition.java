package io.felucca.runtime.code;

import io.felucca.api.Batch;

/** The part of a join's condition that is not an equality of keys. */
public interface PairCondition {
    /** Whether the condition is TRUE for two rows. Throws if an expression fails. */
    boolean test(Batch left, int leftRow, Batch right, int rightRow);
}
