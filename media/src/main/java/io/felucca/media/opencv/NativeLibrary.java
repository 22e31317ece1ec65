package io.felucca.media.opencv;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import nu.pattern.OpenCV;
import org.jspecify.annotations.Nullable;
import org.opencv.core.Core;

/** Loads OpenCV's native library out of its jar, once. */
final class NativeLibrary {
    private static volatile boolean loaded;

    private NativeLibrary() {}

    static void load() {
        if (!loaded) {
            loadOnce();
        }
    }

    private static synchronized void loadOnce() {
        if (loaded) {
            return;
        }
        try (InputStream library = unixLibrary()) {
            if (library == null) {
                OpenCV.loadLocally();
            } else {
                loadAndDelete(library);
            }
            loaded = true;
        } catch (IOException | LinkageError | RuntimeException e) {
            throw new FeluccaException(
                    SqlState.RESOURCES,
                    "images need OpenCV, which could not be loaded: " + e.getMessage() + ". It is unpacked into "
                            + System.getProperty("java.io.tmpdir")
                            + " (java.io.tmpdir), which must have room and allow programs to run.",
                    e);
        }
    }

    /** OpenCV's own loader deletes its large copy only on a clean exit. Unix lets it go as soon as it is mapped. */
    private static void loadAndDelete(InputStream library) throws IOException {
        Path copy = Files.createTempFile("felucca-", System.mapLibraryName(Core.NATIVE_LIBRARY_NAME));
        try {
            try (OutputStream out = Files.newOutputStream(copy)) {
                library.transferTo(out);
            }
            System.load(copy.toAbsolutePath().toString());
        } finally {
            Files.delete(copy);
        }
    }

    private static @Nullable InputStream unixLibrary() {
        String system = switch (System.getProperty("os.name")) {
            case "Linux" -> "linux";
            case "Mac OS X" -> "osx";
            default -> null;
        };
        String processor = switch (System.getProperty("os.arch")) {
            case "amd64", "x86_64" -> "x86_64";
            case "aarch64" -> "ARMv8";
            default -> null;
        };
        if (system == null || processor == null) {
            return null;
        }
        return OpenCV.class.getResourceAsStream(
                "opencv/" + system + "/" + processor + "/" + System.mapLibraryName(Core.NATIVE_LIBRARY_NAME));
    }
}
