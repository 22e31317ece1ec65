package io.felucca.planner.rel;

/** How a continuous query reports its answer. */
public enum Form {
    /** A plain {@code SELECT}: the changes, or each report if every window is periodic. */
    PLAIN,
    /** {@code SELECT STREAM}: always the changes. */
    STREAM,
    ISTREAM,
    DSTREAM,
    RSTREAM
}
