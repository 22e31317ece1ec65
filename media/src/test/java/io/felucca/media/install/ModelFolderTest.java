package io.felucca.media.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelFolderTest {
    @TempDir
    Path home;

    @Test
    void aSecondInstallReplacesTheFilesOfTheFirst() throws IOException {
        ModelFolder folder = new ModelFolder(home);
        folder.publish(Map.of("a", new byte[] {1}));
        folder.publish(Map.of("a", new byte[] {2}, "b", new byte[] {3}));
        assertThat(home.toFile().list()).containsExactly("faces-1");
        assertThat(home.resolve("faces-1/a")).hasBinaryContent(new byte[] {2});
        assertThat(home.resolve("faces-1/b")).hasBinaryContent(new byte[] {3});
    }

    @Test
    void aFailedInstallLeavesNothing() {
        ModelFolder folder = new ModelFolder(home);
        assertThatIOException().isThrownBy(() -> folder.publish(Map.of("a", new byte[1], "absent/b", new byte[1])));
        assertThat(folder.exists()).isFalse();
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void aDamagedModelIsNeverRead() throws IOException {
        ModelFolder folder = new ModelFolder(home);
        folder.publish(Map.of(ModelFile.RESNET.fileName(), new byte[100]));
        assertThat(folder.isIntact()).isFalse();
        assertThatThrownBy(() -> folder.read(ModelFile.RESNET))
                .hasMessageContainingAll("dlib-resnet.onnx is damaged", "felucca models install");
    }
}
