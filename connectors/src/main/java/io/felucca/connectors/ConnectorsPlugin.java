package io.felucca.connectors;

import io.felucca.spi.Connector;
import io.felucca.spi.Plugin;
import java.util.List;

/** Registers the {@code file} connector. */
public final class ConnectorsPlugin implements Plugin {
    @Override
    public List<Connector> connectors() {
        return List.of(new FileConnector());
    }
}
