package io.felucca.acceptance.input;

import static org.junit.jupiter.api.Assumptions.abort;

import io.felucca.media.install.ModelFolder;
import java.nio.file.Path;
import java.sql.SQLException;

/** The toolboxes, with and without the learned face models. */
enum FaceMethod {
    ACCURATE_LEARNED("accurate", true),
    FAST_LEARNED("fast", true),
    ACCURATE("accurate", false),
    FAST("fast", false);

    private static final String HOME = "felucca.models";

    private final String toolbox;
    private final boolean learned;

    FaceMethod(String toolbox, boolean learned) {
        this.toolbox = toolbox;
        this.learned = learned;
    }

    /** A database that uses this method. The test is skipped if it needs models that are not installed. */
    Scratch open(Path emptyFolder) throws SQLException {
        if (learned && !ModelFolder.ofUser().exists()) {
            String reason = "Skipping a test of the learned face models: run ./felucca models install";
            System.out.println(reason);
            abort(reason);
        }
        String home = System.getProperty(HOME, "");
        System.setProperty(HOME, learned ? home : emptyFolder.toString());
        try {
            Scratch database = new Scratch("h2");
            database.execute("SET toolbox = '" + toolbox + "'");
            return database;
        } finally {
            System.setProperty(HOME, home);
        }
    }
}
