package io.felucca.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelsCommandTest {
    @Test
    void aFailureIsOneLineAndInstallsNothing(@TempDir Path folder) {
        String home = System.getProperty("felucca.models", "");
        System.setProperty("felucca.models", folder.toString());
        try {
            Invocation offline = Invocation.of("", "models", "install", "--from", folder.toString());
            assertThat(offline.status()).isOne();
            assertThat(offline.err()).startsWith("error: ").contains("npm pack").hasLineCount(1);
            assertThat(Invocation.of("", "models", "install", "--registry", "nowhere")
                            .err())
                    .contains("starts with https://");
            assertThat(folder).isEmptyDirectory();
        } finally {
            System.setProperty("felucca.models", home);
        }
    }

    @Test
    void wrongUsageIsExplained() {
        assertThat(Invocation.of("", "models").status()).isEqualTo(2);
        assertThat(Invocation.of("", "models", "install", "--from", "a", "--registry", "b")
                        .status())
                .isEqualTo(2);
        assertThat(Invocation.of("", "models", "install", "--help").out()).contains("--registry", "FELUCCA_MODELS");
    }
}
