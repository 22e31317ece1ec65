package io.felucca.media.install;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** The folder of installed face models. It appears whole or not at all. */
public final class ModelFolder {
    /** The number changes with any {@link ModelFile}, so that releases can share a home. */
    private static final String NAME = "faces-1";

    private final Path path;

    ModelFolder(Path home) {
        path = home.toAbsolutePath().resolve(NAME);
    }

    /** Under the property {@code felucca.models}, the variable {@code FELUCCA_MODELS}, or {@code ~/.felucca/models}. */
    public static ModelFolder ofUser() {
        return new ModelFolder(Stream.of(System.getProperty("felucca.models"), System.getenv("FELUCCA_MODELS"))
                .filter(home -> home != null && !home.isBlank())
                .findFirst()
                .map(Path::of)
                .orElseGet(() -> Path.of(System.getProperty("user.home"), ".felucca", "models")));
    }

    public boolean exists() {
        return Files.isDirectory(path);
    }

    /** A network, which has been checked. */
    public byte[] read(ModelFile file) {
        return intact(file)
                .orElseThrow(() -> new FeluccaException(
                        SqlState.IO,
                        "the face model " + path.resolve(file.fileName())
                                + " is damaged or cannot be read. Run: felucca models install"));
    }

    boolean isIntact() {
        return Arrays.stream(ModelFile.values()).allMatch(file -> intact(file).isPresent());
    }

    /** Writes the files beside the folder, and then gives them its name. */
    void publish(Map<String, byte[]> files) throws IOException {
        Path draft = path.resolveSibling("." + NAME + "-" + UUID.randomUUID());
        Files.createDirectories(draft);
        try {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                Files.write(draft.resolve(file.getKey()), file.getValue());
            }
            try {
                Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                if (!exists()) {
                    throw e;
                }
                // The folder is damaged, or another installer was quicker. Either way, each file can replace its own.
                for (String name : files.keySet()) {
                    Files.move(draft.resolve(name), path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
                }
            }
        } finally {
            for (String name : files.keySet()) {
                Files.deleteIfExists(draft.resolve(name));
            }
            Files.deleteIfExists(draft);
        }
    }

    private Optional<byte[]> intact(ModelFile file) {
        try {
            return Optional.of(Files.readAllBytes(path.resolve(file.fileName())))
                    .filter(file::is);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
