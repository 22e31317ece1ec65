package io.felucca.storage.store;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.derby.jdbc.EmbeddedDriver;

/** Derby's engine, which is one to a JVM and may be the application's too. Felucca starts it but never stops it. */
public final class DerbyEngine {
    private static final String LOG_METHOD = "derby.stream.error.method";

    private DerbyEngine() {}

    /**
     * Starts the engine unless it is running. Left alone it would write {@code derby.log} to the working directory, so
     * its log is discarded unless the application has configured Derby. The property is read only at this moment.
     */
    public static synchronized void start() {
        boolean configured = Files.exists(Path.of("derby.properties"))
                || System.getProperties().stringPropertyNames().stream()
                        .anyMatch(name -> name.startsWith("derby.stream.error.") || name.equals("derby.system.home"));
        if (!configured) {
            System.setProperty(LOG_METHOD, "java.io.Writer.nullWriter");
        }
        try {
            var unused = new EmbeddedDriver();
        } finally {
            if (!configured) {
                System.clearProperty(LOG_METHOD);
            }
        }
    }
}
