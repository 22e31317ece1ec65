package io.felucca.bench;

/** Who runs a workload. */
enum Side {
    FELUCCA,
    ESPER,
    HAND
}
