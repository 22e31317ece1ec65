package io.felucca.runtime.rank;

/** How rows are numbered in an order. For the keys 5, 5, 7: */
public enum Rank {
    /** 1, 2, 3. Of rows that tie, the one that came first is first. */
    ROW_NUMBER,
    /** 1, 1, 3. */
    RANK,
    /** 1, 1, 2. */
    DENSE_RANK
}
