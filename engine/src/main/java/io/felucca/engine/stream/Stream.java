package io.felucca.engine.stream;

/** A stream in the catalog. */
public sealed interface Stream permits LiveStream, ConnectorStream {
    StreamDefinition definition();

    /** Whether its watermark moves with the wall clock, when a query asks. */
    default boolean followsWallClock() {
        return false;
    }
}
