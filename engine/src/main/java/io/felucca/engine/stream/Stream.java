package io.felucca.engine.stream;

/** A stream in the catalog. */
public sealed interface Stream permits LiveStream, ConnectorStream {
    StreamDefinition definition();
}
