package io.felucca.runtime.state;

/** How the rows that some state has taken leave it. The less is asked, the less need be kept. */
public enum Removal {
    NEVER,
    /** In the order they entered. */
    IN_ORDER,
    ANY_ORDER
}
