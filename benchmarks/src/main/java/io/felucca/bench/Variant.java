package io.felucca.bench;

/** Another kind of input for the same queries, to show that their speed does not rest on the easiest case. */
enum Variant {
    PLAIN,
    /** {@code sym} is a VARCHAR. */
    VARCHAR,
    /** One price in ten is NULL. */
    NULLS,
    /** There are a million values of {@code sym}. */
    GROUPS,
    /** Felucca gets each second's rows shuffled, under a watermark delay. Its peers still get them in order. */
    DISORDER,
    /** Felucca gets one {@code executeUpdate} for each row. */
    SINGLE
}
